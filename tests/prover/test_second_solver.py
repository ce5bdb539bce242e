from dataclasses import replace

import pytest
import z3

from symbolic_pcnn.prover import Claim, Eq, mod, reals, relu
from symbolic_pcnn.prover.scripts import second_solver
from symbolic_pcnn.prover.scripts.second_solver import SecondOpinion, ask_cvc5


def test_cvc5_confirms_right_answers_and_catches_a_wrong_one():
    pytest.importorskip("cvc5")
    x = reals("x")
    claim = Claim("c", "A claim", given=[x >= 0, x < 1], formula=Eq(relu(x), mod(x, 1)))
    step = claim.prove()
    assert [query.answer for query in step.queries] == ["sat", "unsat"]
    forged = replace(step, queries=(replace(step.queries[0], answer="unsat"),))
    opinion = ask_cvc5([replace(claim.result, steps=(step, forged))])
    assert opinion == SecondOpinion(("c.step1.query1", "c.step1.query2"), (), ("c.step2.query1",))


@pytest.mark.parametrize(
    ("opinion", "status", "words"),
    [
        (SecondOpinion(("a",), ("b",), ()), 0, "cannot decide 1 and disagrees on 0"),
        (SecondOpinion((), (), ("a",)), 1, "cannot decide 0 and disagrees on 1"),
    ],
)
def test_only_a_disagreement_fails_the_command(opinion, status, words, pcnn, monkeypatch):
    pytest.importorskip("cvc5")
    monkeypatch.setattr(second_solver, "ask_cvc5", lambda *_: opinion)
    result = pcnn("verify", "eq-15", "--cvc5")
    assert result.exit_code == status
    assert words in result.stdout


def test_exported_queries_stand_alone(pcnn, tmp_path):
    assert pcnn("verify", "theorem-3.1.1/repaired", "--smtlib", tmp_path).exit_code == 0
    answers = set()
    for path in tmp_path.glob("*.smt2"):
        text, solver = path.read_text(encoding="utf-8"), z3.Solver()
        solver.from_string(text)
        answers.add(answer := str(solver.check()))
        assert text.startswith(f"; z3 answered: {answer}\n")
    assert answers == {"sat", "unsat"}
