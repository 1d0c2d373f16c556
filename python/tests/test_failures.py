import pickle
import sys

import numpy as np
import pytest

import patchdict
from patchdict import _progress


@pytest.mark.parametrize(
    ("options", "want"),
    [
        (dict(atoms=100, method="joint"), 'atoms=100 is more than the 64 samples of a block, which takes method="over'),
        (dict(max_patches=3), "max_patches=3 is fewer"),
        (dict(patch=99), "patch= cannot be 99: it must be a number from 2 to 32"),
        (dict(atom=3), "there is no keyword atom="),
        (dict(output="out"), "there is no keyword output="),
        (dict(keep_offsets=True), "keep_offsets=, stream= and atoms_only= apply only to"),
    ],
)
def test_errors_speak_of_keywords(grey, options, want):
    with pytest.raises(patchdict.PatchdictError) as caught:
        patchdict.learn(grey, **options)
    assert str(caught.value).startswith(want) and "--" not in str(caught.value)


def test_keywords_that_are_missing_or_clash_are_named(grey):
    with pytest.raises(patchdict.PatchdictError, match="^keep= must be given$"):
        patchdict.approx(grey)
    with pytest.raises(patchdict.PatchdictError, match="^keep= and lambda_= exclude each other$"):
        patchdict.encode(grey, "dct", keep=2, lambda_=1)
    with pytest.raises(patchdict.PatchdictError, match="^sigma= and sigma_file= exclude each other$"):
        patchdict.denoise(grey, sigma=2, sigma_file=1)
    with pytest.raises(patchdict.PatchdictError, match="^dictionary= must be given$"):
        patchdict.encode(grey, None)


@pytest.mark.parametrize(
    ("image", "want"),
    [
        (np.zeros((40, 40)), "^array: the image is flat"),
        (np.ones((40, 40), complex), "^array: .*complex"),
        (np.where(np.indices((40, 40))[0] % 7, np.arange(40), np.nan), r"patchdict\.inpaint fill"),
        ("my--photo.png", "^my--photo.png: no such file"),
        ("-o.png", "-o.png: no such file"),
        ([], "there is no image"),
        (None, "not NoneType"),
        ([None], "not NoneType"),
    ],
)
def test_a_bad_input_is_named_without_a_temporary_path(image, want):
    with pytest.raises(patchdict.PatchdictError, match=want):
        patchdict.learn(image)


def test_noise_that_may_be_detail_asks_for_sigma():
    rng, (y, x) = np.random.default_rng(0), np.indices((128, 128))
    stars = np.full((128, 128), 30.0)
    for top, left, chance in rng.random((3000, 3)):
        stars += 40 * (1 - chance) ** (-1 / 1.2) * np.exp(-((y - 128 * top) ** 2 + (x - 128 * left) ** 2) / 2)
    with pytest.raises(patchdict.PatchdictError, match="cannot be told from.* with sigma= or sigma_file=$"):
        patchdict.denoise(rng.poisson(stars).astype(float))


def test_warnings_have_codes_and_point_at_the_caller(grey):
    with pytest.warns(patchdict.PatchdictWarning, match="; size=0 keeps every pixel") as caught:
        patchdict.learn(grey, size=100, patch=4)
    assert caught[0].filename == __file__ and pickle.loads(pickle.dumps(caught[0].message)).code == "scaled"


def learn_at_length(**options):
    """Learns for some tenths of a second on a fast machine, since the binary reports no sooner."""
    patchdict.learn("sample:camera", patch=12, workers=1, **options)


def test_a_log_gets_no_progress(capsys, monkeypatch):
    monkeypatch.setattr(_progress, "_PATIENCE", 0)
    learn_at_length()
    assert capsys.readouterr().err == ""


def test_only_long_work_shows_progress(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setattr(_progress, "_PATIENCE", 3600)
    learn_at_length()
    monkeypatch.setattr(_progress, "_PATIENCE", 0)
    learn_at_length(quiet=True)
    assert capsys.readouterr().err == ""
    learn_at_length()
    assert "learning" in capsys.readouterr().err
