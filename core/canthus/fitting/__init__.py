"""Making a matcher from a laboratory's own labelled photos, and measuring it on people held out."""
