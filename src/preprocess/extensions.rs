//! The extensions of GCC and clang that the checker implements, for `__has_builtin`, `__has_attribute` and their like.

use crate::options::Options;
use crate::target::Version;

/// What follows `__builtin_` in the keywords and functions that have no variants.
const BUILTINS: &str = "astype convertvector offsetof types_compatible_p memcpy memset trap unreachable expect assume \
    constant_p choose_expr abs bswap16 bswap32 bswap64 rotateleft32 rotateleft64 clz clzl clzll ctz ctzl ctzll popcount \
    popcountl popcountll isnan isinf isfinite isnormal signbit";

/// The same for those of `math.h`, which have a `float` variant with the suffix `f`.
const MATH_BUILTINS: &str = "inf huge_val nan acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc \
    exp exp10 exp2 expm1 fabs fdim floor fma fmax fmin fmod hypot lgamma log log10 log1p log2 logb nextafter pow \
    remainder rint round sin sinh sqrt tan tanh tgamma trunc";

/// Those that have an effect, and `deprecated`. A test of the checker holds this to its own tables.
pub const ATTRIBUTES: &str = "aligned always_inline const convergent deprecated ext_vector_type intel_reqd_sub_group_size \
    noduplicate noinline noreturn nosvm opencl_constant opencl_generic opencl_global opencl_local opencl_private \
    opencl_unroll_hint overloadable packed pure reqd_work_group_size unused used vec_type_hint vector_size weak \
    work_group_size_hint";

const FEATURES: &str =
    "attribute_deprecated_with_message attribute_ext_vector_type attribute_overloadable enumerator_attributes";

const C11_EXTENSIONS: &str = "c_alignas c_alignof c_generic_selections c_static_assert";

fn is_in(list: &str, name: &str) -> bool {
    list.split(' ').any(|known| known == name)
}

/// `__name__` and `name` are the same attribute or feature. `const` may also be spelled as its keyword `__const`.
pub fn without_underscores(name: &str) -> &str {
    name.strip_prefix("__")
        .and_then(|rest| rest.strip_suffix("__").or((rest == "const").then_some(rest)))
        .unwrap_or(name)
}

/// Whether `name` is a `__builtin_` of every target. The checker knows no others.
pub fn is_compiler_builtin(name: &str) -> bool {
    name.strip_prefix("__builtin_").is_some_and(|name| {
        is_in(BUILTINS, name)
            || is_in(MATH_BUILTINS, name)
            || name.strip_suffix('f').is_some_and(|name| is_in(MATH_BUILTINS, name))
    })
}

pub(super) fn has_builtin(name: &str, options: &Options) -> bool {
    // Before OpenCL C has `ctz`, only a constant can be counted.
    let is_partial = name.starts_with("__builtin_ctz") && options.version < Version::V2_0;
    is_compiler_builtin(name) && !is_partial || options.target.builtin(name).is_some()
}

pub(super) fn has_attribute(name: &str) -> bool {
    is_in(ATTRIBUTES, without_underscores(name))
}

pub(super) fn has_feature(name: &str) -> bool {
    is_in(FEATURES, without_underscores(name))
}

pub(super) fn has_extension(name: &str) -> bool {
    has_feature(name) || is_in(C11_EXTENSIONS, without_underscores(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_checker_knows_each_builtin() {
        let compiler = crate::Compiler::new("-cl-std=CL2.0").unwrap();
        let is_undeclared = |name: &str| {
            let checked = compiler.check("k.cl", format!("void f(void) {{ __builtin_{name}(); }}").as_str()).unwrap();
            format!("{:?}", checked.findings).contains("undeclared function")
        };
        let math = MATH_BUILTINS.split(' ').flat_map(|name| [name.to_owned(), format!("{name}f")]);
        for name in BUILTINS.split(' ').map(String::from).chain(math) {
            assert!(!is_undeclared(&name), "{name}");
        }
        assert!(is_undeclared("mad"));
    }
}
