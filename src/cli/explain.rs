//! `clspir explain`

use super::{Failure, Status, output};
use crate::base::nearest;
use crate::driver::rules;
use crate::report::explain;

#[derive(clap::Args)]
pub struct Arguments {
    /// A code such as E0301, or a name such as unused-variable
    #[arg(value_name = "CODE|NAME")]
    topic: Option<String>,
}

/// A name that is spelled as findings show it, with `-W`, is among the compiler's `options`.
pub fn run(arguments: &Arguments, options: &[String]) -> Result<Status, Failure> {
    let flag = || options.iter().find_map(|option| option.strip_prefix("-W"));
    let text = match arguments.topic.as_deref().or_else(flag) {
        Some(topic) => pages(topic)?,
        None => rules().map(|rule| format!("{}  {}\n", rule.code, rule.name)).collect(),
    };
    output::print(text).map(|()| Status::Success)
}

fn pages(topic: &str) -> Result<String, Failure> {
    let found = rules().filter(|rule| rule.code.eq_ignore_ascii_case(topic) || rule.name == topic);
    let pages: Vec<_> = found.map(explain).collect();
    if pages.is_empty() {
        let help = match nearest(topic, rules().map(|rule| rule.name)) {
            Some(name) => format!("did you mean `{name}`?"),
            None => "`clspir explain` lists them all".to_owned(),
        };
        return Err(Failure::new(format!("no diagnostic has the code or name `{topic}`"), Some(help)));
    }
    Ok(pages.join("\n"))
}
