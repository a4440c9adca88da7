//! The table of predefined macros, for `src/options/macros.rs`.

use super::output::{self, Named, Needs, Numbered};

pub fn generate(table: &str) -> String {
    let (mut requirements, mut bodies) = (Numbered::default(), Numbered::default());
    let (mut macros, mut needs) = (Named::default(), Needs::new());
    for line in table.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if let Some(heading) = line.strip_prefix('[') {
            needs = heading.trim_end_matches(']').split_whitespace().skip(1).map(str::to_owned).collect();
            continue;
        }
        let (name, body) = line.split_at(line.find([' ', '(']).unwrap_or(line.len()));
        let body = bodies.number(if body.starts_with('(') { body.to_owned() } else { format!(" {}", body.trim()) });
        let row = format!("Macro {{ requirement: {}, body: {body} }}", requirements.number(needs.clone()));
        assert!(macros.insert(name.to_owned(), row).is_none(), "`{name}` is defined twice");
    }
    [
        output::names("NAMES", macros.keys()),
        output::array("MACROS", "Macro", macros.values()),
        output::texts("BODIES", &bodies),
        output::requirements(&requirements),
    ]
    .concat()
}
