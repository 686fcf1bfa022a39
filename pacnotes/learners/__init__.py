"""Learners. Each is a rule, `choose`, that `fit` runs on one sample and `simulate` on many."""
