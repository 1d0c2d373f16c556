package main

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/input"
	"github.com/patchdict/patchdict/internal/usage"
	"github.com/patchdict/patchdict/jobs/motif"
	"github.com/patchdict/patchdict/jobs/stored"
	"github.com/patchdict/patchdict/patches"
)

// dctName stands for the DCT wherever a dictionary can.
const dctName = "dct"

// dictionaryFlags name a dictionary to use.
type dictionaryFlags struct {
	// path is that of a file or a result folder, or "dct".
	path string
	// shape is the shape that the flags ask for.
	shape patches.Shape
}

func (f *dictionaryFlags) register(cmd *cobra.Command, usage string) {
	f.shape = patches.Shape{Side: defaultPatch}
	cmd.Flags().StringVar(&f.path, "dict", "", usage)
	addShapeFlags(cmd.Flags(), &f.shape.Side, &f.shape.Color)
}

// registerOptional is register for a command that also works without a dictionary.
func (f *dictionaryFlags) registerOptional(cmd *cobra.Command, usage string) {
	f.register(cmd, usage)
	for _, name := range []string{"patch", "color"} {
		cmd.Flag(name).Usage += ", for --dict dct"
	}
}

// open refuses a stored dictionary that --patch or --color contradicts.
func (f *dictionaryFlags) open(flags *pflag.FlagSet) (*dict.Dictionary, error) {
	if f.path == dctName {
		return dict.DCT(f.shape), nil
	}
	d, err := stored.OpenDictionary(f.path)
	if err != nil {
		return nil, err
	}
	shape, arePatches := d.Shape()
	if !arePatches && (flags.Changed("patch") || flags.Changed("color")) {
		return nil, stored.NoPatches(f.path)
	}
	if flags.Changed("patch") && shape.Side != f.shape.Side {
		return nil, fmt.Errorf("%s: its patches are %dx%[2]d, which does not fit --patch %d", f.path, shape.Side,
			f.shape.Side)
	}
	if flags.Changed("color") && shape.Color != f.shape.Color {
		return nil, fmt.Errorf("%s: it was learned with --color=%t, which does not fit --color=%t", f.path, shape.Color,
			f.shape.Color)
	}
	return d, nil
}

// checkOptional refuses a shape without a dictionary, in a command that needs none.
func (f *dictionaryFlags) checkOptional(flags *pflag.FlagSet) error {
	if f.path == "" && (flags.Changed("patch") || flags.Changed("color")) {
		return errors.New("--patch and --color apply only with --dict")
	}
	return nil
}

// openOptional is open for such a command, which works on images alone. It returns nil without --dict.
func (f *dictionaryFlags) openOptional(flags *pflag.FlagSet) (*dict.Dictionary, error) {
	if f.path == "" {
		return nil, nil
	}
	d, err := f.open(flags)
	if err != nil {
		return nil, err
	}
	if _, arePatches := d.Shape(); !arePatches {
		return nil, stored.NoPatches(f.path)
	}
	return d, nil
}

// openForBlocks is openOptional for a command that has no use for convolutional atoms.
func (f *dictionaryFlags) openForBlocks(flags *pflag.FlagSet) (*dict.Dictionary, error) {
	d, err := f.openOptional(flags)
	if d.Kind() == dict.KindConvolutional {
		return nil, fmt.Errorf("%s: %w", f.path, dict.ErrNoBlocks)
	}
	return d, err
}

// checkKeep refuses more atoms a block than d can give.
func checkKeep(keep int, d *dict.Dictionary) error {
	if shape, _ := d.Shape(); d.Kind() == dict.KindConvolutional {
		if err := motif.CheckKeep(keep, shape); err != nil {
			return usage.Error{Cause: err}
		}
		return nil
	}
	if keep > d.Len() {
		return usage.Errorf("--keep: cannot keep %d atoms of the dictionary's %d", keep, d.Len())
	}
	return nil
}

// dictionaryInputs returns the files of the dictionary or the result at path.
func dictionaryInputs(path string) []string {
	inputs := []string{path}
	if input.IsFolder(path) {
		for _, name := range append([]string{stored.Folder.Seal}, stored.Folder.Others...) {
			inputs = append(inputs, filepath.Join(path, name))
		}
	}
	return inputs
}
