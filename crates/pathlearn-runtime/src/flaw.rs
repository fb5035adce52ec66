//! The error of a check.

/// What is wrong with the parts of a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flaw(pub &'static str);

impl Flaw {
    /// Without an operating system it has no text, as all of them would take 3 KB.
    #[inline(always)]
    pub(crate) fn unless(holds: bool, what: &'static str) -> Result<(), Self> {
        if holds {
            Ok(())
        } else {
            Err(Self(if cfg!(any(target_os = "none", target_os = "unknown")) { "" } else { what }))
        }
    }
}
