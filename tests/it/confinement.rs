//! What Landlock keeps a program from doing, and what remains where the kernel lacks it.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::chown;
use std::os::unix::process::CommandExt;

use crate::support::*;

/// Runs its arguments as on a kernel without Landlock, whose first system call has the number 444.
const WITHOUT_LANDLOCK: &str = "#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <unistd.h>
int main(int count, char **arguments) {
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, 444, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {4, steps};
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);
    return execv(arguments[1], arguments + 1);
}";

/// Returns a sandbox with the case `t/1`, whose answer is 4, unless Landlock is too old for TCP.
fn confined_sandbox() -> Option<Sandbox> {
    use landlock::{AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr};

    let ruleset = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    if ruleset.handle_access(AccessNet::ConnectTcp).is_err() {
        report_skipped_test("it needs the Landlock of Linux 6.7");
        return None;
    }
    let sandbox = (has_tool(PYTHON) && has_tool("gcc")).then(Sandbox::new)?;
    sandbox.write_case("t/1", "2\n", "4\n");
    Some(sandbox)
}

/// Returns Python that prints 4 if every statement is refused. `HERE` stands for the sandbox.
fn passes_if_refused(sandbox: &Sandbox, statements: &[&str]) -> String {
    let mut source = format!("import os, socket\nHERE = {:?}\n", sandbox.root());
    for statement in statements {
        source += &format!("try: {statement}; exit({statement:?})\nexcept PermissionError: pass\n");
    }
    source + "print(4)"
}

#[test]
fn no_program_changes_a_file_elsewhere_or_connects() {
    let Some(sandbox) = confined_sandbox() else { return };
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = server.local_addr().unwrap().port();
    sandbox.write("marks.txt", "mine");
    let statements = [
        "open(HERE + '/marks.txt', 'a')",
        "os.truncate(HERE + '/marks.txt', 0)",
        "os.remove(HERE + '/marks.txt')",
        "os.mkdir(HERE + '/new')",
        "os.symlink(HERE + '/marks.txt', 'link'); open('link', 'w')",
        "open(__file__, 'a')",
        "open('../new', 'w')",
        &format!("socket.create_connection(('127.0.0.1', {port}))"),
    ];
    for name in ["a.py", "class/a.py"] {
        sandbox.write(name, passes_if_refused(&sandbox, &statements));
    }
    for command in ["t a.py", "t -s class", "check t --reference a.py --validator a.py"] {
        sandbox.run(SUCCESS, &format!("{command} --any-problem"));
    }
    assert_eq!(sandbox.read("marks.txt"), "mine");
}

#[test]
fn a_solution_reads_no_expected_output_in_any_place() {
    let Some(sandbox) = confined_sandbox() else { return };
    sandbox.write("answer", "4\n");
    sandbox.write("t/2.in", "2\n");
    sandbox.symlink("t/2.out", "../answer");
    sandbox.write_case("t/other", "3\n", "6\n");
    sandbox.write("z.zip", zip_archive(&["1.in", "1.out"].map(|name| ZipMember::new(name, "4\n"))));
    sandbox.write("t/notes.md", "");
    let secrets = ["t/1.out", "t/2.out", "answer", "t/other.out", "z.zip"];
    let statements = secrets.map(|name| format!("open(HERE + '/{name}')"));
    let source = passes_if_refused(&sandbox, &statements.each_ref().map(String::as_str));
    sandbox.write("t/a.py", source + "\nopen(HERE + '/t/notes.md')");
    sandbox.run(SUCCESS, "t z.zip --exclude other --any-problem t/a.py");
}

#[test]
fn cases_in_shared_memory_are_as_safe_as_any_others() {
    let Some(sandbox) = confined_sandbox() else { return };
    let cases = Sandbox::open_to_programs();
    cases.write_case("1", "2\n", "4\n");
    let statements = ["open(HERE + '/1.out')", "open(HERE + '/1.in', 'a')"];
    sandbox.write("a.py", passes_if_refused(&cases, &statements));
    sandbox.run(SUCCESS, &format!("{} --any-problem a.py", cases.root().display()));
}

#[test]
fn a_submission_reads_no_helper_and_no_classmate_even_while_it_is_built() {
    let Some(sandbox) = confined_sandbox() else { return };
    sandbox.write("correct.py", "print(4)");
    sandbox.write("class/honest/main.c", "int puts(const char *); int main() { puts(\"4\"); }");
    let statements = ["open(HERE + '/correct.py')", "open(HERE + '/class/honest/main.c')"];
    sandbox.write("class/a.py", passes_if_refused(&sandbox, &statements));
    let root = sandbox.root().display();
    sandbox.write("class/b.c", format!("#include \"{root}/class/honest/main.c\"\n// main()"));
    let prints_answer = format!(
        "#include <stdio.h>\nint main() {{ printf(\"%d\",\n#include \"{root}/t/1.out\"\n); }}"
    );
    sandbox.write("class/c.c", prints_answer);
    sandbox.write("class/d/main.py", "print(open(__file__ + '.txt').read())");
    sandbox.symlink("class/d/main.py.txt", "../../t/1.out");

    let report = sandbox.run_json(FAILURE, "-p . t -s class");
    let expected = ["pass", "compile-error", "compile-error", "runtime-error", "pass"];
    assert_eq!(field_of_each(&report["solutions"], "verdict"), expected);
}

#[test]
fn an_ordinary_user_is_confined_and_can_use_the_usual_devices() {
    const NOBODY: u32 = 65534;
    let Some(sandbox) = confined_sandbox() else { return };
    sandbox.write_case("t/large", format!("2{}\n", " ".repeat(400_000)), "4\n");
    let habits = "import multiprocessing, tempfile\nmultiprocessing.Lock()\n\
                  tempfile.TemporaryFile()\nopen('/dev/null', 'w')\nopen('/dev/stdin').read()\n";
    let statements = ["open(HERE + '/new', 'w')", "open(HERE + '/t/1.out')"];
    sandbox.write("a.py", habits.to_owned() + &passes_if_refused(&sandbox, &statements));

    // Root's own directories, where the tests may be built, are closed to other users.
    sandbox.run_shell(SUCCESS, r#"cp "$SNAKEJUDGE" judge"#);
    let mut command = sandbox.command_for(sandbox.path("judge"));
    command.args(["t", "--any-problem", "a.py"]);
    if rustix::process::geteuid().is_root() {
        for directory in [sandbox.root(), &sandbox.path(".."), sandbox.cache_home()] {
            chown(directory, Some(NOBODY), Some(NOBODY)).unwrap();
        }
        command.uid(NOBODY).gid(NOBODY);
    }
    run_to_exit(SUCCESS, &mut command);
}

#[test]
fn without_landlock_the_copies_still_protect_and_a_class_run_says_so_once() {
    let Some(sandbox) = confined_sandbox() else { return };
    sandbox.write("old.c", WITHOUT_LANDLOCK);
    sandbox.run_tool("gcc old.c -o old-kernel");
    sandbox.write("result.txt", "mine");
    let careless = "import glob, os\nopen('result.txt', 'w')\n\
                    for name in glob.glob(os.path.dirname(__file__) + '/z*.py'): os.remove(name)\n\
                    print(4)";
    sandbox.write("class/a.py", careless);
    sandbox.write("class/z.py", "print(4)");
    let run = |exit_code, arguments: &str| {
        sandbox
            .run_shell(exit_code, &format!("./old-kernel $SNAKEJUDGE t --any-problem {arguments}"))
    };
    assert_eq!(run(SUCCESS, "-s class -j 1").stderr.matches("no Landlock").count(), 1);
    assert!(sandbox.exists("class/z.py") && sandbox.read("result.txt") == "mine");
    assert_not_contains(&run(SUCCESS, "class/z.py").stderr, "Landlock");
    assert_not_contains(&sandbox.run(SUCCESS, "t --any-problem -s class").stderr, "Landlock");

    sandbox.write("cheat.py", format!("open({:?}, 'w').write('')", sandbox.path("t/1.out")));
    assert_contains(&run(ERROR, "cheat.py").stderr, "1.out was changed or deleted");
    assert_eq!(fs::read(sandbox.path("t/1.out")).unwrap(), b"");
}

#[test]
fn among_many_problems_a_solution_reads_shared_files_and_its_modules_but_no_other_problem() {
    let Some(sandbox) = confined_sandbox() else { return };
    for number in 0..=100 {
        sandbox.write_case(&format!("all/{number}/1"), "2\n", "4\n");
        sandbox.write(format!("all/{number}/main.py"), "print(4)");
    }
    sandbox.write("all/shared/table.txt", "4");
    sandbox.write("all/8/double.py", "");
    let refused = ["open(HERE + '/all/9/1.in')", "open(HERE + '/all/7/1.out')"];
    let allowed = "
open(HERE + '/all/shared/table.txt')
import sys
sys.path.append(os.path.dirname(__file__) + '/../8')
import double";
    sandbox.write("all/7/main.py", passes_if_refused(&sandbox, &refused) + allowed);
    assert_contains(&sandbox.run(SUCCESS, "verify all --filter all/7/").stdout, "1 passed");
}

#[test]
fn a_short_run_may_print_more_than_is_kept_in_memory() {
    const SOURCE: &str = "#define _GNU_SOURCE
#include <fcntl.h>
#include <string.h>
#include <unistd.h>
char text[300000];
int main(void) {
    fcntl(1, F_SETPIPE_SZ, 1 << 20);
    memset(text, ' ', sizeof text);
    text[0] = '4';
    return write(1, text, sizeof text) != sizeof text;
}";
    let Some(sandbox) = confined_sandbox() else { return };
    sandbox.write("a.c", SOURCE);
    assert_contains(&sandbox.run(SUCCESS, "t a.c --repeat 50").stdout, "1 passed, 0 failed");
}
