//! The rules of a match, with time passed in.
