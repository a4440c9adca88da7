use super::{BITCODE, Folder, GOOD};

#[test]
fn the_default_output_is_named_after_the_source() {
    let folder = Folder::new();
    folder.write("sub/a.b.cl", GOOD).run("build sub/a.b.cl").bytes();
    folder.run("build -S good.cl").bytes();
    assert_eq!(folder.listing(), "a.b.bc bad.cl good.cl good.ll sub");
}

#[test]
fn a_failed_build_leaves_the_earlier_output() {
    let folder = Folder::new();
    folder.write("out", "earlier").write("warns.cl", "#warning look\n");
    folder.run("build bad.cl -o out").says(1, "missing");
    folder.run("build -Werror warns.cl -o out").says(1, "look");
    assert_eq!((folder.read("out"), folder.listing()), (b"earlier".into(), "bad.cl good.cl out warns.cl".into()));
    folder.run("build good.cl -o out").bytes();
    assert!(folder.read("out").starts_with(BITCODE));
}

#[test]
fn an_input_is_never_overwritten() {
    let folder = Folder::new();
    folder.write("a.cl", "#include \"good.cl\"\n");
    std::fs::hard_link(folder.path("good.cl"), folder.path("twin")).unwrap();
    for words in ["good.cl -o ./good.cl", "-E good.cl -o twin", "a.cl -o good.cl", "-include good.cl - -o good.cl"] {
        folder.run(&format!("build {words}")).says(2, "is the input");
    }
    let redirected =
        folder.command("build - -o good.cl").stdin(std::fs::File::open(folder.path("good.cl")).unwrap()).output();
    super::Ran::from(redirected.unwrap()).says(2, "is the input");
    assert_eq!(folder.read("good.cl"), GOOD.as_bytes());
}

#[test]
fn an_unwritable_output_is_a_clear_error() {
    let folder = Folder::new();
    let mut permissions = folder.write("kept", "earlier").path("kept").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(folder.path("kept"), permissions).unwrap();
    for output in ["kept", "absent/out"] {
        folder.run(&format!("build good.cl -o {output}")).says(2, &format!("cannot write `{output}`"));
    }
    assert_eq!((folder.read("kept"), folder.listing()), (b"earlier".into(), "bad.cl good.cl kept".into()));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let folder = Folder::new();
    let closed = || writer.try_clone().unwrap();
    super::Ran::from(folder.command("build -S good.cl -o -").stdout(closed()).output().unwrap()).bytes();
    super::Ran::from(folder.command("--help").stdout(closed()).output().unwrap()).bytes();
    assert_eq!(folder.command("check bad.cl").stderr(closed()).output().unwrap().status.code(), Some(1));
}

#[cfg(unix)]
mod unix {
    use std::fs::{self, File, Permissions};
    use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
    use std::os::unix::process::CommandExt;

    use crate::{BITCODE, Folder, Ran};

    #[test]
    fn links_and_permissions_are_kept() {
        let folder = Folder::new();
        let mode = |name| folder.path(name).metadata().unwrap().permissions().mode() & 0o777;
        folder.write("sub/real", "earlier");
        fs::set_permissions(folder.path("sub/real"), Permissions::from_mode(0o750)).unwrap();
        for (link, target) in [("sub/link", "real"), ("link", "sub/link"), ("dangling", "sub/new"), ("loop", "loop")] {
            symlink(target, folder.path(link)).unwrap();
        }
        for (link, target, wanted) in [("link", "sub/real", 0o750), ("dangling", "sub/new", mode("good.cl"))] {
            folder.run(&format!("build good.cl -o {link}")).bytes();
            assert!(folder.path(link).is_symlink() && folder.read(target).starts_with(BITCODE));
            assert_eq!(mode(target), wanted);
        }
        folder.run("build good.cl -o loop").says(2, "cannot write `loop`");
        folder.run("check loop").says(2, "cannot read `loop`");
    }

    #[test]
    fn a_named_pipe_is_written_to() {
        let folder = Folder::new();
        let path = std::ffi::CString::new(folder.path("pipe").as_os_str().as_encoded_bytes()).unwrap();
        // SAFETY: `path` is a live C string.
        assert_eq!(unsafe { libc::mkfifo(path.as_ptr(), 0o600) }, 0);
        let pipe = folder.path("pipe");
        let reader = std::thread::spawn(|| fs::read(pipe).unwrap());
        folder.run("build good.cl -o pipe").bytes();
        assert!(folder.path("pipe").metadata().unwrap().file_type().is_fifo());
        assert!(reader.join().unwrap().starts_with(BITCODE));
    }

    #[test]
    fn a_redirected_descriptor_is_written_to() {
        let folder = Folder::new();
        let log = File::options().append(true).open(folder.write("log", "earlier\n").path("log")).unwrap();
        Ran::from(folder.command("-E -P good.cl -o /dev/fd/1").stdout(log).output().unwrap()).bytes();
        let log = String::from_utf8(folder.read("log")).unwrap();
        assert!(log.starts_with("earlier\n") && log.contains("kernel void mt"), "{log}");
    }

    #[test]
    fn a_terminal_gets_no_control_character() {
        use std::io::BufRead;
        use std::os::fd::FromRawFd;
        use std::ptr::null_mut;

        let folder = Folder::new();
        folder.write("a.cl", "s = \"\x1b[2J\"\n");
        assert!(folder.run("-E -P a.cl").text().contains('\x1b'));
        for words in ["-E -P a.cl", "-E -P a.cl -o /dev/stdout"] {
            let (mut screen, mut terminal) = (0, 0);
            // SAFETY: `openpty` takes null for what is not wanted, and gives two descriptors that nothing else owns.
            let [screen, terminal] = unsafe {
                assert_eq!(libc::openpty(&raw mut screen, &raw mut terminal, null_mut(), null_mut(), null_mut()), 0);
                [screen, terminal].map(|descriptor| File::from_raw_fd(descriptor))
            };
            Ran::from(folder.command(words).stdout(terminal.try_clone().unwrap()).output().unwrap()).bytes();
            let shown = std::io::BufReader::new(screen).lines().map(Result::unwrap).find(|line| !line.is_empty());
            assert_eq!(shown.unwrap(), "s = \"␛[2J\"");
        }
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_full_disk_is_an_error() {
        let folder = Folder::new();
        for words in ["-E good.cl", "check --format=json good.cl", "explain", "man", "--help"] {
            let full = File::create("/dev/full").unwrap();
            Ran::from(folder.command(words).stdout(full).output().unwrap()).says(2, "cannot write `<stdout>`");
        }
    }

    /// A limit on the size of files stands in for a full disk. Unless its signal is ignored, it also stands in for
    /// Ctrl-C in the middle of a write.
    #[test]
    fn an_interrupted_write_leaves_nothing_behind() {
        for (handler, status) in [(libc::SIG_IGN, Some(2)), (libc::SIG_DFL, None)] {
            let folder = Folder::new();
            let mut command = folder.write("out", "earlier").command("build good.cl -o out");
            // SAFETY: These calls are safe between `fork` and `exec`.
            unsafe {
                command.pre_exec(move || {
                    libc::signal(libc::SIGXFSZ, handler);
                    libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 });
                    libc::setrlimit(libc::RLIMIT_FSIZE, &libc::rlimit { rlim_cur: 16, rlim_max: 16 });
                    Ok(())
                });
            }
            assert_eq!(command.output().unwrap().status.code(), status);
            assert_eq!((folder.read("out"), folder.listing()), (b"earlier".into(), "bad.cl good.cl out".into()));
        }
    }
}

#[test]
fn a_source_is_never_overwritten() {
    let folder = Folder::new();
    folder.write("b.cl", GOOD).write("b.h", "#define B\n");
    for words in ["-o b.cl", "-S -o b.h", "-E -P -o bad.cl", "-E -o b.cl", "-MF b.cl"] {
        folder.run(&format!("build good.cl {words}")).says(2, "it is a source file");
    }
    assert_eq!((folder.read("b.cl"), folder.listing()), (GOOD.into(), "b.cl b.h bad.cl good.cl".into()));
    for source in ["good.cl", "b.cl"] {
        folder.run(&format!("build -E {source} -o preprocessed.cl")).bytes();
    }
}

#[test]
fn what_the_project_keeps_is_never_overwritten() {
    let folder = Folder::new();
    folder.write("a.cl", GOOD).write("b.kernel", GOOD).write("clspir.toml", "sources = '*.kernel'");
    folder.run("check --update-baseline a.cl").says(0, "");
    for name in ["b.kernel", "clspir-baseline.json"] {
        let old = folder.read(name);
        folder.run(&format!("build a.cl -o {name}")).says(2, "it is a source file");
        assert_eq!(folder.read(name), old);
    }
    folder.write("c.text", GOOD).run("build -E -P a.cl -o c.text").says(0, "");
}

#[test]
fn the_depfile_of_a_folder_lists_what_is_not_built_and_the_folders_on_the_way() {
    let folder = crate::Folder::new();
    folder.write("k/deep/er/a.py", "S = 'kernel void k(global int *p) { *p = SIZE; }'");
    let rule = || {
        folder.run("build k -o out -MD").says(0, "is not built");
        String::from_utf8(folder.read("out/clspir.d")).unwrap().replace("\\\n", "").replace('\\', "/")
    };
    assert_eq!(Vec::from_iter(rule().split_whitespace()), ["out:", "k", "k/deep/er/a.py", "k/deep/er", "k/deep"]);
    folder.write("k/b.cl", crate::GOOD);
    assert!(rule().starts_with("out/b.bc:") && rule().contains("k/deep/er/a.py"));
}
