//! Makes a host's paths relative to the project's root.

use std::collections::BTreeMap;
use std::path::Path;

use crate::project::with_slashes;

/// Folders of this machine, each with the project's folder that it is or is a copy of. All use `/`.
#[derive(Clone, Debug)]
pub struct Relocation(BTreeMap<String, String>);

impl Relocation {
    pub fn new(root: &Path) -> Self {
        Self([(with_slashes(root), String::new())].into())
    }

    /// Notes that the absolute path `outer` has the text of the project's file `inner`, as an installed copy does.
    pub fn add(&mut self, mut outer: &Path, mut inner: &Path) {
        while outer.file_name() == inner.file_name()
            && let (Some(outer_parent), Some(inner_parent)) = (outer.parent(), inner.parent())
            && outer_parent.parent().is_some()
        {
            (outer, inner) = (outer_parent, inner_parent);
        }
        self.0.entry(with_slashes(outer)).or_insert_with(|| with_slashes(inner));
    }

    /// `text` with each path that starts at one of the folders made relative. The innermost folder counts.
    pub fn apply(&self, text: &str) -> String {
        let is_in_name = |character: char| character.is_alphanumeric() || "_-.+~".contains(character);
        let mut text = text.to_owned();
        for (outer, inner) in self.0.iter().rev().filter(|(outer, _)| !outer.ends_with('/')) {
            let (mut relocated, mut copied) = (String::new(), 0);
            for (start, _) in text.match_indices(outer) {
                let (before, after) = (&text[..start], &text[start + outer.len()..]);
                if start < copied || before.ends_with(is_in_name) || after.starts_with(is_in_name) {
                    continue;
                }
                relocated += &text[copied..start];
                copied = start + outer.len();
                match inner.as_str() {
                    "" if after.starts_with('/') && after[1..].starts_with(is_in_name) => copied += 1,
                    "" => relocated.push('.'),
                    inner => relocated += inner,
                }
            }
            text = relocated + &text[copied..];
        }
        text
    }

    /// The project's name for an absolute path, if it has one.
    pub fn path(&self, path: &Path) -> Option<String> {
        Some(self.apply(&with_slashes(path))).filter(|relocated| Path::new(relocated).is_relative())
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn only_whole_folders_are_relocated() {
        let mut relocation = Relocation::new("/home/me/app".as_ref());
        relocation.add("/usr/share/app/cl/a.h".as_ref(), "kernels/cl/a.h".as_ref());
        for (old, new) in [
            ("-DDIR=/home/me/app/include", "-DDIR=include"),
            ("#include \"/usr/share/app/cl/b.h\"", "#include \"kernels/cl/b.h\""),
            ("/home/me/app /home/me/app/", ". ./"),
            ("/home/me/app2/a /mnt/home/me/app/a", "/home/me/app2/a /mnt/home/me/app/a"),
        ] {
            assert_eq!(relocation.apply(old), new);
        }
    }
}
