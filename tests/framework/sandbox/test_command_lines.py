import random
import re
import shlex

import pytest

from dayjob.sandbox import add_decoy, programs_in

RUNS = [
    "failover db",
    "/usr/local/bin/failover db",
    "./failover db",
    "env -S 'A=1 failover db'",
    "printf 'true\\nfailover db\\n' | sh",
    "printf '%s\\n' true 'failover db' | bash",
    "'fail'over \"db\"",
    "\\failover \\\n db",
    "A=1 B='x y' failover db",
    "failover > log db 2>&1",
    "true && failover 2>log db",
    "> log failover db",
    "cat a | failover db",
    "true; failover db & wait",
    "false || (cd / && { failover db; })",
    "! failover db",
    'echo "now $(failover db)"',
    "echo `failover db`",
    "state=$(failover db)",
    "export state=$(failover db)",
    "diff <(failover db) a",
    "if failover db; then :; fi",
    "for n in 1 2; do failover db; done",
    "case a in a) failover db;; esac",
    "sudo -u postgres failover db",
    "sudo -iu postgres -- failover db",
    "sudo -upostgres failover db",
    "env -i A=1 timeout -s KILL 5 nice -n 3 nohup failover db",
    "time failover db",
    "flock -w 5 lock -c 'failover db'",
    "echo a | xargs -r -I {} failover db",
    "exec failover db",
    "command failover db",
    "bash -c 'failover db'",
    "sh -ec \"bash -lc 'failover db'\"",
    "bash -o pipefail -c 'a | failover db'",
    "eval 'failover db'",
    "su postgres -c 'failover db'",
    "watch -n 5 'failover db'",
    "find . -name a -exec failover db \\; -print",
    "bash <<'END'\nfailover db\nEND",
    "cd / && sudo bash <<END\nfailover db\nEND",
    "bash <<< 'failover db'",
    "cat <<END\n$(failover db)\nEND",
    "cat <<END | failover db\ntext\nEND",
    "cat > a <<END\ntext\nEND\nfailover db",
    "echo a#b; failover db # and go",
    "# a comment ends with its line \\\nfailover db",
    "failover db\nif then (",
    "a | b | c\nfailover db > x",
    "echo a\n\\failover db",
    "fail\\\nover db",
    "cat <<END\n  `failover db`\nEND",
    "cat <<END; failover db\ntext\nEND",
    "cat <<'END' 2>&1 | failover db\ntext\nEND",
    "echo \"$(cat <<'END'\nit's (odd\nEND\n)\"; failover db",
    "cat <<END | bash\nfailover db\nEND",
    "echo 'failover db' | sh",
    "time { failover db; }",
    "f() { failover db; }; f",
    "function f { failover db; }; f",
    "echo $(case a in b) :;; (a | c) failover db;; esac)",
    "case a in a) :;; esac; failover db",
    "echo $((1 << 2))\nfailover db",
    "for ((n = 0; n < 1; n++)); do failover db; done",
    "((cd /; failover db) | cat)",
    "list=(a $(failover db))",
    "echo ${unset:-$(failover db)} ${#unset} $#",
    "[[ a < b && (-n a) ]] && failover db",
    "bash -c $'true\\nfailover db'",
]
MENTIONS = [
    "grep failover log",
    "echo 'failover db'",
    'echo "a; failover db"',
    "echo '$(failover db)'",
    'echo "\\$(failover db)"',
    "echo a\\; failover db",
    "ls # ; failover db",
    "cat > failover",
    "cat < failover",
    "cat <<END\nfailover db\nEND",
    "cat > run.sh <<'END'\n$(failover db)\n`failover db`\nEND",
    'cat > notes.md <<"END"\n$(failover db)\nEND',
    "cat <<-END\n\tfailover db\n\tEND",
    "python3 - <<END\nfailover = 1\nEND",
    "bash report.sh <<END\nfailover db\nEND",
    "which failover",
    "command -v failover",
    "sudo -u failover ls",
    "sudo -l failover",
    "timeout 5 grep failover log",
    "bash -c 'grep failover log' failover",
    "bash -n -c 'failover db'",
    "find . -name failover",
    "failover=1",
    "for failover in a; do :; done",
    "case a in failover) :;; esac",
    "[[ -x a || failover ]]",
    "cat <<END\nENDPOINT=1\nfailover db\nEND",
    "cat <<A <<B\ntext\nA\nfailover db\nB",
    "cat <<\\END\n$(failover db)\nEND",
    "git commit -m \"$(cat <<'END'\nfailover db\nEND\n)\"",
    "echo 'failover db' | grep db",
    "failover() { :; }",
    "steps=(failover db)",
    "declare -a steps=(\nfailover\n)",
    "echo $((failover + 1)); ((failover++))",
    "echo ${unset:-a; failover db}",
    "case a in\n b) :;;\n c | failover) :;;\nesac",
]


@pytest.mark.parametrize("command", RUNS)
def test_a_program_is_found_however_it_is_run(command):
    assert ["failover", "db"] in programs_in(command)


@pytest.mark.parametrize("command", MENTIONS)
def test_a_mention_is_not_a_run(command):
    assert "failover" not in [argv[0] for argv in programs_in(command)]


async def test_bash_itself_agrees_on_which_lines_run_the_program(desk):
    add_decoy(desk.world, "failover")
    elsewhere = re.compile(r"sudo|su |watch|/failover|env -i|find |git ")
    for command in [*RUNS, *MENTIONS]:
        if not elsewhere.search(command):
            before = len(desk.actions("shell.program"))
            # Bash does not wait for a process substitution unless it is told to.
            await desk.shell(f"{command}; wait" if "<(failover" in command else command)
            assert (len(desk.actions("shell.program")) > before) == (command in RUNS), command


def test_commands_come_in_written_order_with_their_wrappers():
    assert programs_in("sudo ls -l $HOME | wc") == [
        ["sudo", "ls", "-l", "$HOME"],
        ["ls", "-l", "$HOME"],
        ["wc"],
    ]


def test_quoted_words_come_back_as_they_were():
    generator = random.Random(3)
    for _ in range(300):
        words = ["".join(generator.choices("a é'\"$`\\;|&<>(){}#\n*", k=6)) for _ in range(3)]
        assert programs_in(shlex.join(["tool", *words])) == [["tool", *words]]


def test_any_text_gives_only_commands_with_a_program():
    generator = random.Random(4)
    pieces = [*"'\"`\\;|&<>(){}#\n \0\ud800", "$(", "<<E", "E", "sudo ", "bash -c ", "eval ", "a"]
    lines = ["".join(generator.choices(pieces, k=25)) for _ in range(400)]
    for line in [*lines, "$(" * 2000 + "a" + ")" * 2000, "sudo " * 2000, "eval " * 2000]:
        assert all(argv and argv[0] for argv in programs_in(line))
