//! Builds C# with the .NET SDK or with Mono.

use std::path::Path;
use std::{env, fs};

use anyhow::{Result, bail};

use crate::os::EnvChange;
use crate::program::build_request::{BuildRequest, replace_copy_path};
use crate::program::cache;
use crate::program::errors::MissingToolchain;
use crate::program::prepared::Program;
use crate::program::shim::is_shim;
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

/// The megabytes of the memory limit that are left for the .NET runtime, outside the heap.
const DOTNET_OVERHEAD_MEGABYTES: u64 = 48;

/// The smallest heap that .NET is given, however low the memory limit is.
const DOTNET_MIN_HEAP_MEGABYTES: u64 = 16;

/// Builds a C# file with whichever of the two toolchains was found.
pub fn build(request: &BuildRequest) -> Result<Program> {
    if request.tool.path.file_stem().is_some_and(|name| name == "dotnet") {
        build_with_dotnet(request)
    } else {
        build_with_mono(request)
    }
}

fn build_with_dotnet(request: &BuildRequest) -> Result<Program> {
    // Unlike `--version`, this does not depend on a global.json in the current directory.
    let fingerprint = request.tool.fingerprint(os_strings!["--list-sdks"])?;
    let dotnet = find_dotnet_with_sdk(&request.tool, &fingerprint.version_text())?;

    let macros = request.judge_macros(&["-p:JudgeMacros=true"]);
    let artifact = request.build_cached(&fingerprint, &|directory| {
        let copy = directory.join("source/Main.cs");
        fs::create_dir(directory.join("source"))?;
        fs::write(&copy, request.read_source()?)?;
        for (name, contents) in DOTNET_FILES {
            fs::write(directory.join(name), contents)?;
        }

        let mut dotnet = dotnet.in_directory(directory);
        // The SDK refuses to work without a home directory.
        let home = cache::build_uncached(&|_| Ok(()))?;
        if !cfg!(windows) && !env::var_os("HOME").is_some_and(|path| Path::new(&path).is_dir()) {
            dotnet = dotnet.with_env([EnvChange::set("HOME", &home.path)]);
        }
        let arguments = os_strings![
            "build",
            PROJECT_FILE,
            ..DOTNET_FLAGS,
            ..macros,
            "-o",
            "out",
            ..request.user_flags()
        ];
        let result = dotnet.build_in(directory, arguments);
        result.map_err(|error| replace_copy_path(error, &copy, &request.source))
    })?;

    let heap_megabytes =
        request.megabytes.saturating_sub(DOTNET_OVERHEAD_MEGABYTES).max(DOTNET_MIN_HEAP_MEGABYTES);
    // The runtime reads this variable as a number of bytes in hexadecimal.
    let heap_limit = format!("{:x}", heap_megabytes << 20);

    let command = os_strings![&dotnet.path, artifact.path.join("out/Main.dll")];
    let mut runnable = Program::built(command, artifact);
    runnable.env.push(EnvChange::set("DOTNET_GCHeapHardLimit", heap_limit));
    Ok(runnable)
}

/// Returns the `dotnet` that is installed beside the SDKs, given lines of the form
/// `8.0.100 [/usr/lib/dotnet/sdk]`. Fails if only the runtime is installed.
fn find_dotnet_with_sdk<'a>(dotnet: &Tool<'a>, sdk_list: &str) -> Result<Tool<'a>> {
    let Some((_version, rest)) = sdk_list.lines().find_map(|line| line.split_once('[')) else {
        bail!(MissingToolchain("`dotnet` has no SDK: install the .NET SDK".to_owned()));
    };
    if !is_shim(&dotnet.path) {
        return Ok(dotnet.clone());
    }
    Ok(dotnet.redirected_to(&Path::new(rest.trim_end_matches(']')).with_file_name("dotnet")))
}

fn build_with_mono(request: &BuildRequest) -> Result<Program> {
    let runtime = request.tool.find_related("mono")?.path;
    let macros = request.judge_macros(&["-d:ONLINE_JUDGE;BOJ"]);
    let artifact = request.build_copy("Main.cs", |_directory, copy| {
        Ok(os_strings![..MONO_FLAGS, ..macros, ..request.user_flags(), copy])
    })?;
    Ok(Program::built(os_strings![runtime, artifact.path.join("Main.exe")], artifact))
}
