//! A real Neovim, with the set-up that `docs/editors.md` gives. `nvim` must be on the `PATH`.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

#[test]
fn open_edit_complete_fix_and_rename() {
    let (_, after) = include_str!("../../docs/editors.md").split_once("```lua").unwrap();
    let folder = tempfile::tempdir().unwrap();
    let write = |name, text| fs::write(folder.path().join(name), text).unwrap();
    write("init.lua", after.split_once("```").unwrap().0);
    write("session.lua", include_str!("session.lua"));
    write("clspir.toml", "options = \"-DSCALE=2\"\n");
    write("scale.cl", "kernel void scale(global float *values) {\n  values[0] *= SCALE;\n}\n");
    let host = "SOURCE = '''\nkernel void k(global float *data, float factor) {\n  data[0] *= fatcor;\n}'''\n";
    write("host.py", host);

    let ours = Path::new(env!("CARGO_BIN_EXE_clspir")).parent().unwrap().to_owned();
    let search = env::join_paths([ours].into_iter().chain(env::split_paths(&env::var_os("PATH").unwrap()))).unwrap();
    let output = Command::new("nvim")
        .args(["--headless", "-n", "-i", "NONE", "-u", "init.lua", "-c", "luafile session.lua"])
        .envs(
            ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"].map(|name| (name, folder.path())),
        )
        .env("PATH", search)
        .current_dir(&folder)
        .output()
        .expect("`nvim` should be on the PATH, where tests/all.sh puts it");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(
        fs::read_to_string(folder.path().join("scale.cl")).unwrap(),
        "kernel void scale(global float *data) {\n  data[0] *= SCALE;\n  /* é😀 */ data[1] = get_global_size(0);\n}\n"
    );
    assert_eq!(
        fs::read_to_string(folder.path().join("host.py")).unwrap(),
        host.replace("fatcor", "gain").replace("factor", "gain")
    );
}
