//! From a form such as `gentype (gentype x, intn *exp)` to its overloads.

use super::table::Scope;

pub struct Expansion {
    /// The result and then the parameters, each with any address space or access qualifier that it needs.
    pub types: Vec<String>,
    /// The scalar that `gentype` stands for, if the form has one.
    pub element: Option<String>,
    /// Whether it has named address spaces where the form has none.
    pub has_named_spaces: bool,
}

pub fn expand(form: &str, scope: &Scope) -> Vec<Expansion> {
    let (result, parameters) = form.trim_end_matches(')').split_once(" (").expect("a form has parameters");
    let types: Vec<_> = std::iter::once(result).chain(parameters.split_terminator(", ").map(without_name)).collect();
    let values = |name: &str, is_used: bool| if is_used { scope.values(name) } else { vec![String::new()] };
    let (mut expansions, mut seen) = (Vec::new(), Vec::new());
    for element in values("gentype", types.iter().any(|ty| ty.contains("gentype"))) {
        for n in scope.values("n") {
            for m in values("m", form.contains("gentypem")) {
                let fill =
                    |ty: &&str| ty.split(' ').map(|word| fill(word, &element, &n, &m)).collect::<Vec<_>>().join(" ");
                let filled: Vec<_> = types.iter().map(fill).collect();
                if !seen.contains(&filled) {
                    let element = Some(element.clone()).filter(|element| !element.is_empty());
                    let qualified = qualify(&filled, scope).into_iter();
                    expansions.extend(qualified.map(|(types, has_named_spaces)| Expansion {
                        types,
                        element: element.clone(),
                        has_named_spaces,
                    }));
                    seen.push(filled);
                }
            }
        }
    }
    expansions
}

fn without_name(parameter: &str) -> &str {
    parameter.trim_end_matches(|letter: char| letter.is_alphanumeric() || letter == '_').trim_end()
}

/// `word` with `gentype` as `element`, and with `n` or `m` components.
fn fill(word: &str, element: &str, n: &str, m: &str) -> String {
    let with_components = |scalar: &str, components: &str| {
        if components == "1" { scalar.to_owned() } else { format!("{scalar}{components}") }
    };
    let Some((prefix, suffix)) = word.split_once("gentype") else {
        return word.strip_suffix('n').map_or(word.to_owned(), |scalar| with_components(scalar, n));
    };
    let signed = match element.trim_start_matches('u') {
        "half" => "short",
        "float" => "int",
        "double" => "long",
        integer => integer,
    };
    let components = match suffix {
        "" | "n" => n,
        "m" => m,
        _ => suffix,
    };
    match prefix {
        "" => with_components(element, components),
        "s" => element.to_owned(),
        "i" => with_components(signed, components),
        "u" => format!("u{}", with_components(signed, components)),
        _ => format!("{prefix}{element}"),
    }
}

/// Gives an image without an access qualifier each of them. Pointers without a space are all generic or, where there
/// is no such space, in any named one; the first is held to the variable `spaces`.
fn qualify(types: &[String], scope: &Scope) -> Vec<(Vec<String>, bool)> {
    const SPACES: [&str; 5] = ["global", "local", "private", "constant", "generic"];
    let is_open = |ty: &String| ty.ends_with('*') && !ty.split(' ').any(|word| SPACES.contains(&word));
    let with_space = |ty: &String, space: &str| {
        let (qualifiers, pointee) = ty.split_at(ty.trim_end_matches(" *").rfind(' ').map_or(0, |gap| gap + 1));
        if is_open(ty) { format!("{qualifiers}{space} {pointee}") } else { ty.clone() }
    };
    let first_open = types.iter().position(is_open);
    let choices = |(index, ty): (usize, &String)| match first_open {
        _ if ty.starts_with("image") => ["read_only", "write_only", "read_write"].map(|a| format!("{a} {ty}")).to_vec(),
        Some(first) if first == index => scope.values("spaces").iter().map(|space| with_space(ty, space)).collect(),
        _ if is_open(ty) => SPACES[..3].iter().map(|space| with_space(ty, space)).collect(),
        _ => vec![ty.clone()],
    };
    let product = types.iter().enumerate().map(choices).fold(vec![Vec::new()], |lists, choices: Vec<String>| {
        let extend = |list: &Vec<String>, choice: &String| [list.as_slice(), std::slice::from_ref(choice)].concat();
        lists.iter().flat_map(|list| choices.iter().map(move |choice| extend(list, choice))).collect()
    });
    let generic = first_open.map(|_| (types.iter().map(|ty| with_space(ty, "generic")).collect(), false));
    product.into_iter().map(|types| (types, first_open.is_some())).chain(generic).collect()
}
