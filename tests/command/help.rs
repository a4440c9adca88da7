use super::Folder;

/// The subcommands that `--help` lists.
fn commands(folder: &Folder) -> Vec<String> {
    let help = folder.run("--help").text();
    let rows = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names: Vec<_> = rows.map_while(|row| row.split_whitespace().next()).filter(|name| *name != "help").collect();
    assert!(names.contains(&"check"), "{help}");
    names.into_iter().map(String::from).collect()
}

#[test]
fn each_command_has_examples_and_a_section_of_the_man_page() {
    let folder = Folder::new();
    let page = folder.run("man").text();
    for name in commands(&folder) {
        let help = folder.run(&format!("{name} --help")).text();
        assert!(help.split_once("Examples:").unwrap().1.contains(&format!("clspir {name}")), "{help}");
        assert!(page.contains(&format!(".SH \"CLSPIR {}\"", name.to_uppercase())), "{name}");
    }
    assert!(page.contains(r"\-\-deny\-warnings") && page.contains(r"\-cl\-std=VERSION"), "{page}");
}

#[test]
fn run_lists_no_option_that_it_refuses() {
    let [run, build] = ["run --help", "build --help"].map(|line| Folder::new().run(line).text());
    for option in ["--device=", "--offload=", "--no-offload="] {
        assert!(build.contains(option) && !run.contains(option), "{run}");
    }
    assert!(run.contains("--target=TARGET"), "{run}");
}

#[test]
fn completions_spell_the_compiler_options_as_they_are_typed() {
    let folder = Folder::new();
    let spellings =
        [("bash", " -cl-std "), ("zsh", "*-cl-std=["), ("fish", " -o cl-std "), ("powershell", "'-cl-std'")];
    for (shell, wanted) in spellings {
        let script = folder.run(&format!("completions {shell}")).text();
        for wanted in [wanted, "cl-mad-enable", "deny-warnings", "intel-cpu"] {
            assert!(script.contains(wanted), "no {wanted} for {shell}");
        }
        assert!(!script.contains("ONE_DASH"), "{script}");
    }
}

#[test]
fn explanations_hold_no_control_character() {
    let folder = Folder::new();
    assert!(folder.run("explain null-character").text().contains("= 1;␀\n"));
    let manual = include_str!("../../docs/diagnostics.md");
    assert_eq!(manual.chars().find(|&character| character.is_control() && !"\n\t".contains(character)), None);
}

#[test]
fn the_readme_shows_what_its_sample_gives() {
    let output =
        std::process::Command::new(env!("CARGO_BIN_EXE_clspir")).args(["check", "examples/reverse.cl"]).output();
    let report = String::from_utf8(output.unwrap().stderr).unwrap();
    assert!(report.contains("local-race") && include_str!("../../README.md").contains(report.trim_end()), "{report}");
}

#[test]
fn record_lists_no_compiler_options_as_it_takes_none() {
    let folder = Folder::new();
    assert!(folder.run("run --help").text().contains("-cl-std"));
    assert!(!folder.run("record --help").text().contains("-cl-std"));
}
