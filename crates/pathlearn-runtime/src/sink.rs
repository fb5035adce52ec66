//! Where a lift's features go.

/// Takes the number of a feature, and the values of that one and those after it.
pub(crate) type Visit<'a> = dyn FnMut(usize, &[f32]) + 'a;

/// It gets every feature of a case once, in runs that come in any order.
pub(crate) enum Sink<'a> {
    /// A row with a place for each.
    Row(&'a mut [f32]),
    /// A function, so that a device need not hold them all.
    Visit(&'a mut Visit<'a>),
}

impl Sink<'_> {
    /// Takes the `values` of the features from the `first` on.
    #[inline(always)]
    pub(crate) fn put(&mut self, first: usize, values: &[f32]) {
        match self {
            Self::Row(row) => row[first..][..values.len()].copy_from_slice(values),
            Self::Visit(visit) => visit(first, values),
        }
    }
}
