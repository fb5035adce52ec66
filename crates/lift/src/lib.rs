//! Sliding functional neurons: a path in, a feature vector out.
