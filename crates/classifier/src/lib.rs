//! The hyperplane readout of the stochastic linear RNN.
