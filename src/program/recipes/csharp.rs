//! Builds C# with the .NET SDK or with Mono.

use std::path::Path;
use std::{env, fs};

use anyhow::{Result, bail};
use bstr::ByteSlice;

use crate::os::EnvChange;
use crate::program::cache;
use crate::program::errors::MissingToolchain;
use crate::program::prepared::Program;
use crate::program::tool::Tool;
use crate::program::util::os_strings;

const MONO_FLAGS: [&str; 4] = ["-optimize+", "-unsafe", "-codepage:utf8", "-r:System.Numerics"];

const DOTNET_FLAGS: [&str; 13] = [
    // Ignore build settings in the parent directories.
    "-noAutoResponse",
    "-p:ImportDirectoryBuildProps=false",
    "-p:ImportDirectoryBuildTargets=false",
    "-p:ImportDirectoryPackagesProps=false",
    "-p:DiscoverEditorConfigFiles=false",
    "-p:DiscoverGlobalAnalyzerConfigFiles=false",
    // Leave no server process running after the build. .NET 6 has no `--disable-build-servers`.
    "-nodeReuse:false",
    "-p:UseSharedCompilation=false",
    // Print nothing but errors.
    "--nologo",
    "-v:q",
    "-clp:NoSummary;ErrorsOnly",
    // Optimise.
    "-c",
    "Release",
];

/// The files that are written beside the source. The last two hide any of the same name in a parent
/// directory, which could choose another SDK or a package source that is out of reach.
const DOTNET_FILES: [(&str, &str); 3] = [
    (PROJECT_FILE, include_str!("Main.csproj")),
    ("global.json", "{}"),
    ("NuGet.Config", "<configuration><packageSources><clear/></packageSources></configuration>"),
];

const PROJECT_FILE: &str = "Main.csproj";

/// The part of the memory limit that is left for the .NET runtime, outside the heap.
const OVERHEAD_MEGABYTES: u64 = 48;
const MIN_HEAP_MEGABYTES: u64 = 16;

pub fn build_with_dotnet(tool: &Tool) -> Result<Program> {
    let request = tool.request;
    // Unlike `--version`, this does not depend on a global.json in the current directory. Its lines
    // have the form `8.0.100 [/usr/lib/dotnet/sdk]`.
    let sdks = tool.run(os_strings!["--list-sdks"])?.stdout.to_str_lossy().into_owned();
    let Some((_version, sdk)) = sdks.lines().find_map(|line| line.split_once('[')) else {
        bail!(MissingToolchain("`dotnet` has no SDK: install the .NET SDK".to_owned()));
    };
    let beside_sdk = Path::new(sdk).with_file_name("dotnet");
    let dotnet = if tool.is_shim() { tool.redirected_to(&beside_sdk) } else { tool.clone() };

    let artifact = dotnet.build_cached(&sdks, &|directory| {
        for (name, contents) in DOTNET_FILES {
            fs::write(directory.join(name), contents)?;
        }
        let mut dotnet = dotnet.in_directory(directory);
        // The SDK refuses to work without a home directory.
        let home = cache::build_uncached(&|_| Ok(()))?;
        if !cfg!(windows) && !env::var_os("HOME").is_some_and(|path| Path::new(&path).is_dir()) {
            dotnet = dotnet.with_env("HOME", &home.path);
        }
        let macros = request.judge_macros(&["-p:JudgeMacros=true"]);
        let flags = os_strings![..DOTNET_FLAGS, ..macros, "-o", "out", ..request.flags];
        let copy = directory.join("source/Main.cs");
        dotnet.build_copy(directory, &copy, os_strings!["build", PROJECT_FILE, ..flags])
    })?;

    let heap = request.megabytes.saturating_sub(OVERHEAD_MEGABYTES).max(MIN_HEAP_MEGABYTES);
    let env = vec![EnvChange::set("DOTNET_GCHeapHardLimit", format!("{:x}", heap << 20))];
    let argv = os_strings![&dotnet.path, artifact.path.join("out/Main.dll")];
    Ok(Program { env, ..Program::built(argv, artifact) })
}

pub fn build_with_mono(mcs: &Tool) -> Result<Program> {
    let runtime = Tool::find("mono", mcs.request)?.path;
    let macros = mcs.request.judge_macros(&["-d:ONLINE_JUDGE;BOJ"]);
    let flags = os_strings![..MONO_FLAGS, ..macros, ..mcs.request.flags];
    let artifact = mcs.build_alone("Main.cs", |copy| os_strings![..&flags, copy])?;
    Ok(Program::built(os_strings![runtime, artifact.path.join("Main.exe")], artifact))
}
