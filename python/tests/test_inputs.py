"""The kinds of objects that Python's users hand over."""

import numpy as np
import pandas
import pytest
from PIL import Image

import patchdict

pytestmark = pytest.mark.filterwarnings("ignore::patchdict.PatchdictWarning")


@pytest.mark.parametrize("samples", [12, 16])
def test_an_array_of_atoms_codes_signals(samples):
    rng = np.random.default_rng(0)
    atoms, codes = rng.normal(size=(20, samples)), np.diag(rng.uniform(1, 2, 20))
    assert np.allclose(patchdict.encode(codes @ atoms, atoms, matrix="rows", keep=1), codes)
    assert np.allclose(patchdict.encode((codes @ atoms).T, atoms, matrix="columns", keep=1), codes.T)


def test_an_array_of_atoms_codes_images(colour):
    result = patchdict.learn(colour, patch=2, color=True)
    want = patchdict.encode(colour, result, keep=3)
    assert np.allclose(patchdict.encode(colour, result.atoms, keep=3), want)
    assert np.allclose(patchdict.encode(colour, result.atoms.reshape(12, 12), keep=3, color=True), want)


def test_a_file_of_plain_atoms_is_sent_to_import(grey):
    np.save("atoms.npy", np.eye(4))
    with pytest.raises(patchdict.PatchdictError, match="plain array, and the command `patchdict import` makes"):
        patchdict.encode(grey, "atoms.npy")


@pytest.fixture
def frame():
    rng = np.random.default_rng(0)
    return pandas.DataFrame(rng.laplace(size=(400, 3)) @ rng.normal(size=(3, 3)), columns=["a", "µ, V", "c"])


def test_a_frame_is_read_as_its_csv(frame):
    frame.insert(1, "t", np.arange(400) / 250)
    frame = frame.assign(day=pandas.date_range("2020", periods=400), who="me", blink=frame.a > 2)
    frame.to_csv("x.csv", index=False)
    want = patchdict.learn("x.csv", matrix="rows", method="ica")
    with pytest.warns(patchdict.PatchdictWarning, match='columns 2 "t", 5 "day", 6 "who", 7 "blink"'):
        got = patchdict.learn(frame, matrix="rows", method="ica")
    assert got.atoms.shape == (3, 3) and np.array_equal(got.atoms, want.atoms)
    codes = patchdict.encode(frame[["a", "µ, V", "c"]].to_numpy(), got, matrix="rows")
    assert np.array_equal(patchdict.encode(frame.iloc[:, ::-1], got, matrix="rows"), codes)
    assert np.array_equal(patchdict.encode(frame[["c", "a", "µ, V"]].T, got, matrix="columns"), codes.T)
    assert patchdict.learn(frame, matrix="rows", method="ica", use_columns=["c", "a"]).atoms.shape == (2, 2)


def test_the_faults_of_a_frame_are_named(frame):
    result = patchdict.learn(frame, matrix="rows", method="ica")
    holed = frame.astype("Float64")
    holed.loc[7, "c"] = pandas.NA
    for bad, want in [
        (frame.rename(columns={"c": "d"}), 'names: "c"; use_columns='),
        (holed, 'column 3 "c" has no finite number in row 7'),
        (frame[:0], "the table is empty"),
        (frame[[]], "the table is empty"),
    ]:
        with pytest.raises(patchdict.PatchdictError, match=want):
            patchdict.encode(bad, result, matrix="rows")


def test_a_dict_of_single_images_names_them(grey):
    noise = np.random.default_rng(0).random((96, 96))
    images = {"a/b": grey, "file": "sample:brick", 7: patchdict.score(noise)}
    ranked = patchdict.compare(images, scores_only=True)
    want = {"a/b": patchdict.score(grey), "file": patchdict.score("sample:brick"), "7": images[7]}
    assert {row["image"]: row["sparsity_robust"] for row in ranked.rows} == {
        name: score["sparsity_robust"] for name, score in want.items()
    }
    assert not ranked.summary["groups"] and "groups" not in ranked.verdict
    grouped = patchdict.compare({"a": [grey], "b": [noise]}, scores_only=True, report=False)
    assert [row["group"] for row in grouped.rows] == ["a", "b"]


class Stack:
    """What xarray's stacks and tensors have in common."""

    def __init__(self, values):
        self.values, self.shape = values, values.shape

    def __array__(self, dtype=None, copy=None):
        return self.values


def test_any_kind_of_stack_gives_its_frames(colour):
    frames = np.moveaxis(colour, 2, 0)
    rows = patchdict.compare(Stack(frames), scores_only=True, report=False).rows
    assert [row["sparsity_robust"] for row in rows] == sorted(patchdict.score(f)["sparsity_robust"] for f in frames)


@pytest.mark.parametrize("job", [patchdict.learn, patchdict.compare, patchdict.score, patchdict.map])
def test_colours_on_the_first_axis_get_a_hint(colour, job):
    with pytest.raises(patchdict.PatchdictError, match=r"3 grey frames.*numpy.moveaxis\(array, 0, -1\)"):
        job(np.moveaxis(colour, 2, 0), color=True)


def test_a_keyword_may_be_an_array_without_axes(grey):
    want = patchdict.denoise(grey[:48, :48], sigma=7.5, quiet=True)
    assert np.array_equal(patchdict.denoise(grey[:48, :48], sigma=np.array(7.5), quiet=np.array(True)), want)


@pytest.mark.parametrize("scale", [np.uint8(1), np.uint16(257)])
def test_a_grey_image_keeps_its_transparency(grey, scale):
    values = np.where(np.indices(grey.shape)[1] < 8, 0, np.maximum(grey, 1)) * scale
    Image.fromarray(values).save("a.png", transparency=0)
    with Image.open("a.png") as image:
        codes = patchdict.encode(image, "dct")
        assert np.array_equal(patchdict.approx(image, "dct", keep=3), patchdict.approx("a.png", "dct", keep=3))
    assert np.array_equal(codes, patchdict.encode("a.png", "dct"))
    assert codes[0, 0] == pytest.approx(8)  # This is a white block of 8×8.
