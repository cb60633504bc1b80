//! Reading an enum from its name.

use strum::{EnumMessage, VariantArray};

use crate::Result;
use crate::error::{invalid, quoted};

/// The variant that has a name or an alias, in any case. An extension may come with its dot. `what` they are is for the error.
pub(crate) fn variant_named<T: VariantArray + EnumMessage + ToString + Copy>(what: &str, text: &str) -> Result<T> {
    let wanted = text.trim().trim_start_matches('.');
    let has_name = |variant: &T| variant.get_serializations().iter().any(|name| name.eq_ignore_ascii_case(wanted));
    T::VARIANTS.iter().copied().find(has_name).ok_or_else(|| {
        let mut names: Vec<_> = T::VARIANTS.iter().map(T::to_string).collect();
        let last = names.pop().unwrap_or_default();
        invalid!("unknown {what} {}; choose {} or {last}", quoted(text), names.join(", "))
    })
}

/// Implements `FromStr` for an enum by [`variant_named`].
macro_rules! parses_by_name {
    ($enum:ty, $what:literal) => {
        impl std::str::FromStr for $enum {
            type Err = $crate::Error;

            fn from_str(text: &str) -> $crate::Result<$enum> {
                $crate::names::variant_named($what, text)
            }
        }
    };
}
pub(crate) use parses_by_name;
