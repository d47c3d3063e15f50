from collections import Counter
from fractions import Fraction

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import classical
from classical import InputError, LimitError
from classical.words import pools, scoring
from classical.words.sounds import Alphabet

PAST = [
    ("sing", "sang"), ("ring", "rang"), ("spring", "sprang"), ("wing", "winged"),
    ("walk", "walked"), ("talk", "talked"), ("bake", "baked"), ("rake", "raked"),
    ("take", "took"), ("shake", "shook"),
]  # fmt: skip
CELLS = [(*pair, "V;PST") for pair in PAST] + [(v, v + "s", "V;3;SG") for v, _ in PAST]


def test_a_form_has_the_product_of_its_parts_probabilities():
    for result in classical.inflect(PAST, item=["ming", "flake"]):
        assert len(result.forms) > 1
        assert sum(result.forms.values()) == pytest.approx(1)
        for form, change in result.changes.items():
            product = 1
            for part, prediction in result.parts(form).items():
                product *= prediction.probabilities[getattr(change, part).text(Alphabet(False))]
            assert result.forms[form] == pytest.approx(product)


def test_only_exemplars_of_the_cell_whose_change_fits_take_part():
    [result] = classical.inflect(CELLS, item="malk", cell="V;3;SG")
    assert result.forms == {"malks": 1}
    [result] = classical.inflect(CELLS, item="flabe", cell="V;PST")
    assert "take→took" not in [member.label for member in result.parts()["ending"].analogical_set]


def test_like_cells_share_their_exemplars():
    pairs = [(*pair, cell) for pair in PAST[4:8] for cell in ("PST", "PTCP")]
    pairs += [("teach", "taught", "PTCP"), ("teach", "teaching", "GER")]
    [result] = classical.inflect(pairs, item="reteach", cell="PST")
    assert result.winners == ("retaught",)
    assert list(result.words_behind()) == ["teach→taught"]


def test_leave_one_out_never_sees_the_word_itself(monkeypatch):
    pairs = [*PAST, ("go", "went"), ("go", "goed")]
    results = classical.inflect(pairs)
    assert "went" not in results[-1].forms | results[-2].forms
    assert "go→goed" not in results[-2].words_behind()
    assert classical.inflect(pairs, rows="sing")[0].forms == results[0].forms
    monkeypatch.setattr(scoring, "_ROWS_AT_ONCE", 5)
    monkeypatch.setattr(scoring, "_WORDS_AT_ONCE", 5)
    assert [r.forms for r in classical.inflect(pairs)] == [r.forms for r in results]


SYNCRETIC = [(*pair, cell) for pair in [("go", "went"), *PAST[4:8]] for cell in ("SG", "PL")]


def test_leave_one_out_holds_out_the_whole_lemma_by_default():
    by_lemma, by_form = (classical.inflect(SYNCRETIC, hold_out=h) for h in (None, "form"))
    assert "went" not in by_lemma[0].forms and "go→went" not in by_lemma[0].words_behind()
    assert (by_form[0].winners, list(by_form[0].words_behind())) == (("went",), ["go→went"])
    assert (by_lemma.accuracy, by_form.accuracy) == (0.8, 1)
    assert by_lemma.majority == by_form.majority
    assert (by_lemma[0].to_dict()["hold_out"], by_form[0].hold_out) == ("lemma", "form")
    assert (len(by_lemma.seen), len(by_form.seen)) == (0, 10)
    for results in (by_lemma, by_lemma[0]):
        assert "Held out: every form of the word's lemma." in repr(results)
    assert "Held out: the word's form alone." in repr(by_form)


@given(
    st.lists(st.tuples(*map(st.sampled_from, ["kmprst", "xyz", "ABC"])), min_size=1, max_size=14)
)
def test_held_out_rows_do_not_decide_which_cells_are_alike(rows):
    lemmas, changes, cells = zip(*rows, strict=True)
    changes = [None if change == "z" else change for change in changes]
    names, like_cells = list(dict.fromkeys(cells)), pools.LikeCells(cells, changes, 0.5)
    for lemma, cell in zip(lemmas, cells, strict=True):
        held_out = tuple(row for row in range(len(rows)) if lemmas[row] == lemma)
        counts = {name: Counter() for name in names}
        for row in set(range(len(rows))).difference(held_out):
            counts[cells[row]].update(filter(None, [changes[row]]))
        shares = {
            name: Counter({change: Fraction(n, counter.total()) for change, n in counter.items()})
            for name, counter in counts.items()
        }
        expected = [n for n in names if n == cell or (shares[n] & shares[cell]).total() >= 0.5]
        assert [
            names[number] for number in like_cells.get_similar_cells(cell, held_out)
        ] == expected


def test_a_test_set_gives_seen_and_unseen_lemmas_apart():
    test = [("go", "went", "PL"), ("do", "did", "PL"), ("balk", "balked", "PL")]
    results = classical.inflect([SYNCRETIC[0], *SYNCRETIC[2:]], test)
    assert [result.to_dict()["seen_lemma"] for result in results] == [True, False, False]
    assert (results.seen.accuracy, results.unseen.accuracy) == (1, 0.5)
    assert "On seen lemmas 1.0000: 1 of 1 correct" in repr(results)
    assert "On unseen lemmas 0.5000: 1 of 2 correct" in repr(results)


def test_the_order_of_the_pairs_does_not_matter():
    forward, backward = (classical.inflect(p, item="ming")[0] for p in (PAST, PAST[::-1]))
    assert forward.forms == pytest.approx(backward.forms)


def test_a_language_of_prefixes_is_the_mirror_of_one_of_suffixes():
    mirrored = [(lemma[::-1], form[::-1]) for lemma, form in PAST]
    [result], [usual] = (
        classical.inflect(mirrored, item="gnim"),
        classical.inflect(PAST, item="ming"),
    )
    assert result.forms == {form[::-1]: share for form, share in usual.forms.items()}
    assert next(iter(result.parts())) == "beginning"
    assert result.words_behind("degnim") == {"gniw→degniw": 1}
    table = classical.code_words(mirrored, part="beginning")
    assert (table.column("first_2")[4], table.outcome(4)) == ("kl", "beginning ∅→de")


def test_accuracy_stands_beside_the_commonest_change():
    test = [("bring", "brang"), ("balk", "balked"), ("make", "made"), ("wug", "")]
    results = classical.inflect([*PAST, ("hunt", "hunted"), ("last", "lasted")], test)
    assert [result.verdict for result in results] == ["correct", "correct", "wrong", "unknown"]
    assert (results.accuracy, results.majority) == (2 / 3, 1 / 3)
    assert results.to_frame().groupby("item").probability.sum().tolist() == pytest.approx([1] * 4)


def test_sounds_may_be_spaced_and_stress_left_out():
    pairs = [("r ˈaɪ d", "r ˈoʊ d"), ("s t r ˈaɪ v", "s t r ˈoʊ v"), ("h ˈaɪ t s", "h ˈoʊ t s")]
    results = classical.inflect(pairs, item=["d r ˈaɪ v", "d r aɪ v"])
    assert [result.winners for result in results] == [("d r ˈoʊ v",), ("d r oʊ v",)]


def test_a_coding_of_ones_own_is_plain_am():
    def coding(lemma):
        return {"first": lemma[0], "last": lemma[-1]}

    pairs = [("cat", "cats"), ("cot", "coten"), ("dog", "dogs"), ("hat", "hats"), ("cub", "cubs")]
    table = classical.code_words(pairs, coding=coding)
    assert (table.variables, table.label(1)) == (("first", "last"), "cot")
    plain = classical.classify(table, "c t").probabilities
    forms = classical.inflect(pairs, item="cut", coding=coding)[0].forms
    assert forms == pytest.approx({"cuts": plain["ending ∅→s"], "cuten": plain["ending ∅→en"]})


def test_test_words_are_coded_as_the_pairs_are():
    table = classical.code_words(CELLS)
    test = classical.code_words(CELLS, [("balk", "balked", "V;PST"), ("ming", "", "V;3;SG")])
    study = classical.classify_all(table, test, within="cell")
    assert [result.verdict for result in study] == ["correct", "unknown"]


def test_a_word_with_no_prediction_is_counted_apart():
    with pytest.warns(UserWarning, match="item 1: no exemplar has the cell 'V;FUT'"):
        results = classical.inflect(CELLS, [("balk", "V;PST"), ("balk", "V;FUT")])
    assert (results[1].forms, results.tally["unpredicted"]) == ({}, 1)


@pytest.mark.parametrize(
    ("pairs", "options", "message"),
    [
        ([*PAST, (" ", "ed")], {}, "row 10 .* the lemma is empty"),
        ([*PAST, ("be", None)], {}, "the form is empty"),
        (PAST, {"item": ""}, "empty lemma"),
        (PAST, {"item": "wug", "cell": "PL"}, "no paradigm cells"),
        (PAST, {"item": "wug", "test": ["wug"]}, "not both"),
        (CELLS, {"item": "wug"}, "name the paradigm cell"),
        (CELLS, {"test": ["wug"]}, "gives no paradigm cell"),
        (CELLS, {"item": "wug", "cell": "PL"}, "no exemplar has the cell 'PL'"),
        (PAST[-2:], {"item": "wug"}, "no change of any exemplar applies to 'wug'"),
        (PAST, {"hold_out": "cell"}, "`hold_out=` must be one of lemma, form"),
        (PAST, {"hold_out": "lemma", "item": "wug"}, "`hold_out=` applies to leave-one-out"),
        (PAST, {"coding": len}, "`coding=` must give a dict"),
        (pd.DataFrame(CELLS, columns=list("abc")), {}, "`columns="),
        (["sing", "ring"], {}, "`columns="),
        ([], {}, "no rows"),
    ],
)
def test_bad_input(pairs, options, message):
    with pytest.raises(InputError, match=message):
        classical.inflect(pairs, **options)


def test_input_past_the_limits(monkeypatch):
    monkeypatch.setattr(pools, "MAX_CELLS", 1)
    with pytest.raises(LimitError, match="2 paradigm cells"):
        classical.inflect(CELLS)
    with pytest.raises(LimitError, match="201 letters"):
        classical.inflect([("a" * 201, "b")])


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("sing\tsang\tV;PST\n\ngo\twent\tV;PST\n", {}),
        ("sing sang\ngo went\n", {}),
        ("Verbs,,\n,,\nform,note,lemma\nsang,,sing\nwent,odd,go\n", {}),
        ("present;past\nsing;sang\ngo;went\n", {}),
        ("n,inf,pret\n1,sing,sang\n2,go,went\n", {"columns": "inf,pret"}),
    ],
)
def test_files_of_pairs(tmp_path, text, options):
    (tmp_path / "pairs.txt").write_text(text)
    pairs = classical.read_words(tmp_path / "pairs.txt", **options)
    assert (pairs.column("lemma"), pairs.column("form")) == (("sing", "go"), ("sang", "went"))


def test_a_first_row_that_could_be_either_must_be_settled(tmp_path):
    (tmp_path / "pairs.csv").write_text("go,went\nsing,sang\n")
    with pytest.raises(InputError, match=r"line 1.*`header=False`"):
        classical.read_words(tmp_path / "pairs.csv")
    assert len(classical.read_words(tmp_path / "pairs.csv", header=False)) == 2


def test_a_bare_list_of_lemmas_may_have_spaces(tmp_path):
    (tmp_path / "words.txt").write_text("give up\ntake off\n")
    words = classical.read_words(tmp_path / "words.txt", like=classical.read_words(PAST))
    assert words.column("lemma") == ("give up", "take off")


def test_a_held_out_pair_does_not_choose_the_cells_that_speak_for_it():
    pairs = [(v, v + end, cell) for v in ("cat", "bat") for end, cell in (("s", "A"), ("en", "B"))]
    pairs += [("rat", "rats", "C"), ("hat", "haten", "D"), ("mat", "mats", "D")]
    for row, result in enumerate(classical.inflect(pairs)):
        others = pairs[:row] + pairs[row + 1 :]
        assert result.forms == classical.inflect(others, [pairs[row], pairs[0]])[0].forms


@pytest.mark.parametrize(
    "form_of", [lambda w: f"{w}-{w}", lambda w: w[:2] + w, lambda w: w + w[-2:] + "n"]
)
def test_reduplication_copies_the_new_word(form_of):
    pairs = [(word, form_of(word)) for word in ("tali", "buku", "mesa", "kuda")]
    assert classical.inflect(pairs, item="limu")[0].forms == {form_of("limu"): 1}


def test_short_words_are_not_taken_for_sounds():
    pairs = [("look up", "looked up"), ("pick up", "picked up"), ("walk out", "walked out")]
    assert classical.inflect(pairs, item="kick up")[0].winners == ("kicked up",)


def test_a_word_stays_as_it_is_only_if_some_exemplar_does():
    pairs = [("sulat", "sumulat"), ("basa", "bumasa"), ("takbo", "tumakbo")]
    with pytest.raises(InputError, match="no change of any exemplar applies"):
        classical.inflect(pairs, item="lasa")


def test_a_tag_that_occurs_once_is_no_name(tmp_path):
    (tmp_path / "verbs").write_text("go\twent\tV;PST\nbe\tis\tV;3;SG\n")
    assert len(classical.read_words(tmp_path / "verbs")) == 2


def test_words_with_no_prediction_are_set_beside_the_accuracy():
    results = classical.inflect([*CELLS[-3:], ("go", "gone", "V;PTCP")])
    assert results.accuracy == 1
    assert "Accuracy 1.0000: 3 of 3 correct, not counting 1 unpredicted of 4 items" in repr(results)
    assert "with no prediction as wrong: 0.7500" in repr(results)
