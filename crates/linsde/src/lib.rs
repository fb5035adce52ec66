//! The stochastic linear RNN and its exact Gaussian law.
