//! Combines requests from several sources, such as a compilation database, a config and the command line.

use std::path::Path;

use super::{MacroOption, Request};
use crate::base::OrderedSet;

impl Request {
    /// Adds the options of `later`, as if they followed these on one command line: its choices win, and lists are
    /// appended. But its `-D` or `-U` of a name replaces those given here, so that no redefinition is reported.
    pub fn overlay(&mut self, later: &Self) {
        // No `..`, so that a new field cannot be left out.
        let Self {
            version,
            target,
            processor,
            offloads,
            runtime,
            code_object_version,
            devices,
            dialect,
            spirv_minor,
            extensions,
            macros,
            include_folders,
            system_folders,
            after_folders,
            vendor_options,
            forced_includes,
            embedded_headers,
            prefix_maps,
            suppress_warnings,
            warnings_are_errors,
            level_changes,
            debug_info,
            whole_program,
            flags,
            compile_options,
            error_limit,
            launches,
        } = later.clone();

        self.version = version.or(self.version);
        self.target = target.or(self.target);
        self.processor = processor.or(self.processor);
        self.runtime = runtime.or(self.runtime);
        self.code_object_version = code_object_version.or(self.code_object_version);
        self.dialect = dialect.or(self.dialect);
        self.spirv_minor = spirv_minor.or(self.spirv_minor);
        self.warnings_are_errors = warnings_are_errors.or(self.warnings_are_errors);
        self.debug_info = debug_info.or(self.debug_info);
        self.whole_program = whole_program.or(self.whole_program);
        self.error_limit = error_limit.or(self.error_limit);
        self.compile_options = compile_options.or(self.compile_options.take());
        self.suppress_warnings |= suppress_warnings;
        self.flags |= flags;

        let replaced: OrderedSet<_> = macros.iter().map(MacroOption::name).collect();
        self.macros.retain(|option| !replaced.contains(option.name()));
        self.macros.extend(macros);
        self.launches.overlay(launches);
        self.offloads.extend(offloads);
        self.devices.extend(devices);
        self.extensions.extend(extensions);
        self.include_folders.extend(include_folders);
        self.system_folders.extend(system_folders);
        self.after_folders.extend(after_folders);
        self.vendor_options.extend(vendor_options);
        self.forced_includes.extend(forced_includes);
        self.embedded_headers.extend(embedded_headers);
        self.prefix_maps.extend(prefix_maps);
        self.level_changes.extend(level_changes);
    }

    /// Makes the include folders and forced includes relative to `folder`.
    pub fn rebase_paths(&mut self, folder: &Path) {
        let lists =
            [&mut self.include_folders, &mut self.system_folders, &mut self.after_folders, &mut self.forced_includes];
        for path in lists.into_iter().flatten() {
            *path = folder.join(&*path);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn request(line: &str) -> Request {
        line.parse().unwrap()
    }

    #[test]
    fn overlaying_is_concatenating() {
        let pool = "-g -g0 -w -Werror -Wno-error -Wall -Wno-recursion -Ia -Ib -include=h -cl-std=CL2.0 -cl-std=CL3.0 \
                    -cl-mad-enable -cl-opt-disable -cl-ext=-all --target=spir -mcpu=sm_90 --offload=spir,sm_90 \
                    --no-offload=spir --dialect=clang --spirv-version=1.2 -ferror-limit=3 --device=pocl \
                    -isystemc -idirafterd -cl-nv-verbose";
        let pool: Vec<_> = pool.split(' ').collect();
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let [first, second] = [(); 2].map(|()| [(); 4].map(|()| *random.choice(&pool).unwrap()).join(" "));
            let mut combined = request(&first);
            combined.overlay(&request(&second));
            assert_eq!(combined, request(&format!("{first} {second}")));
        }
    }

    #[test]
    fn a_later_request_replaces_a_macro() {
        let mut combined = request("-DA=1 -DB=1 -DC(x)=x");
        combined.overlay(&request("-DA=2 -UC"));
        assert_eq!(combined, request("-DB=1 -DA=2 -UC"));
    }

    #[test]
    fn only_relative_paths_are_rebased() {
        let mut rebased = request("-Ia -I/b -isystemd -idirafter e -include c.h");
        rebased.rebase_paths("root".as_ref());
        assert_eq!(rebased, request("-Iroot/a -I/b -isystemroot/d -idirafter root/e -include root/c.h"));
    }
}
