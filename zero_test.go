package patchdict_test

import (
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"image"
	"io"
	"io/fs"
	"math"
	"path"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/learn/sphere"
	"github.com/patchdict/patchdict/measure"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/photo"
	"github.com/patchdict/patchdict/precond"
	"github.com/patchdict/patchdict/prune"
	"github.com/patchdict/patchdict/render"
	"github.com/patchdict/patchdict/restore"
	"github.com/patchdict/patchdict/samples"
)

// functions lists the exported functions of the public packages. The methods are found from the types in [arguments].
var functions = []any{
	patchdict.Compare, patchdict.Evaluate, patchdict.Learn, patchdict.Load, patchdict.Map, patchdict.Score,
	patches.Center, patches.Cut, patches.Sample, patches.ShapeOf,
	precond.New, precond.Gram, precond.FromGram, precond.Eigen, learn.AreFew,
	prune.Decorrelate, prune.Distinct, prune.NewSpan,
	learn.Fit,
	sphere.DefaultStarts, sphere.Solve,
	photo.Draw, photo.File, photo.Image, photo.Reader,
	dict.CodesOf, dict.OfAtomsAlone, dict.Rows,
	dict.DCT, dict.FromAtoms, dict.Measure, dict.New, dict.NewLasso, dict.NewPursuit, dict.NoiseSparsity, dict.Open,
	dict.Orthonormal, dict.PatchForm, dict.Read, dict.SignalForm,
	measure.Atlas, measure.Basis, measure.FlatShare, measure.KruskalWallis, measure.Median, measure.NewSurvey,
	measure.AtomsNeededByNoise, measure.BlocksForRobust, measure.Contrasts, measure.PairedContrasts, measure.PSNR,
	measure.LassoCost,
	render.Mosaic,
	restore.Approximate, restore.Curve, restore.Denoise, restore.DenoiseWith, restore.EstimateNoise,
	restore.Inpaint, restore.PSNR,
	samples.Image, samples.Orthogonal, samples.Photos, samples.Planted, samples.PNG,
}

// argument is a value to call with. A hollow one lacks what its type is there to hold, so a
// function that can fail must do so.
type argument struct {
	value  reflect.Value
	hollow bool
}

// table holds the arguments for each type. A type that it lacks gets only its zero value.
type table map[reflect.Type][]argument

func add[T any](all table, hollow bool, values ...T) {
	for _, value := range values {
		kind := reflect.TypeFor[T]()
		all[kind] = append(all[kind], argument{reflect.ValueOf(&value).Elem(), hollow})
	}
}

// arguments returns the empty values of each type, and sound ones that lead a call past its first
// check. Those all fit each other: blocks have four samples, and there are four of everything.
// The context is never nil, which package context forbids.
func arguments(ctx context.Context) table {
	const hollow, sound = true, false
	var (
		all     = table{}
		none    *mat.Dense
		square  = samples.Orthogonal(4, 1)
		shape   = patches.Shape{Side: 2}
		basis   = dict.DCT(shape)
		picture = testimage.Photo(16, 16, 1)
	)
	add(all, sound, ctx)
	add(all, sound, 0, 4)
	add(all, sound, 0, 0.1)
	add(all, sound, nil, square.RawRowView(0))
	add(all, sound, nil, [][]float64{nil, nil})
	add(all, sound, image.Point{}, image.Pt(4, 4))
	add(all, hollow, none, &mat.Dense{})
	add(all, sound, square)
	add[mat.Matrix](all, hollow, nil, none, none.T(), &mat.Dense{}, (*mat.VecDense)(nil), mat.Transpose{})
	add[mat.Matrix](all, sound, square)
	add[image.Image](all, hollow, nil, &image.Gray{}, &image.YCbCr{})
	add[image.Image](all, sound, picture)
	add[io.Reader](all, hollow, nil)
	add[io.ReaderAt](all, hollow, nil)
	add[io.Writer](all, hollow, nil)
	add(all, sound, io.Discard)
	add(all, sound, int64(0), 100)

	add(all, sound, patches.Shape{}, shape)
	add(all, sound, patches.Grid{}, patches.Grid{Shape: shape})
	whitening, _ := precond.New(square)
	add(all, sound, nil, &precond.Whitening{}, whitening)
	add(all, sound, nil, &prune.Span{}, prune.NewSpan(0), prune.NewSpan(4))

	add(all, hollow, nil, &dict.Dictionary{}, &dict.Dictionary{Atoms: &mat.Dense{}}, dict.Orthonormal(nil))
	add(all, sound, basis, &dict.Dictionary{Atoms: square})
	add(all, sound, dict.Coding{}, dict.Coding{Keep: 1}, dict.Coding{Lambda: 1})
	add(all, sound, dict.Form{})
	add(all, sound, "", dict.PositiveBoth)
	add(all, sound, nil, &dict.Coder{})
	add(all, sound, nil, &dict.Pursuit{})
	add(all, sound, nil, &dict.Lasso{})
	for _, d := range []*dict.Dictionary{nil, {}, basis} {
		add(all, sound, d.Coder(dict.Coding{}))
		add(all, sound, dict.NewPursuit(d))
		add(all, sound, dict.NewLasso(d))
	}

	add(all, sound, learn.Settings{},
		learn.Settings{Pool: none}, learn.Settings{Pool: &mat.Dense{}},
		learn.Settings{Method: learn.Joint, Init: &dict.Dictionary{}},
		learn.Settings{Method: learn.Overcomplete, Init: &dict.Dictionary{Atoms: &mat.Dense{}}})
	add(all, sound, sphere.Settings{})
	add(all, sound, nil, &learn.Result{})
	add(all, sound, sphere.BFGS{})
	add(all, sound, sphere.LogCosh{})
	add(all, sound, sphere.Momentum{})
	add(all, sound, sphere.Subgradient{})
	add(all, sound, learn.Sphere)
	add(all, sound, learn.Convolutional)
	add[learn.Pruning](all, sound, 0)
	add[learn.Stage](all, sound, 0)
	add[sphere.Stop](all, sound, 0)
	add[restore.NoiseKind](all, sound, 0)

	add(all, hollow, nil, []photo.Source{})
	for _, source := range []photo.Source{
		{}, photo.File(""), photo.Reader("", nil), photo.Image("", nil),
	} {
		add(all, hollow, source)
		add(all, hollow, []photo.Source{source})
	}
	add(all, sound, photo.Image("", &image.Gray{})) // It decodes to no pixels.
	add(all, hollow, []photo.Source{photo.Image("", &image.Gray{})})
	add(all, sound, []photo.Source{photo.Image("", picture)})
	add(all, hollow, nil, &patchdict.Result{}, &patchdict.Result{Dictionary: &dict.Dictionary{}})
	add(all, sound, &patchdict.Result{Dictionary: basis}, &patchdict.Result{Dictionary: basis, Blocks: &mat.Dense{}})
	add(all, hollow, []*patchdict.Result{nil}, []*patchdict.Result{{}})
	add(all, sound, nil, []*patchdict.Result{{Dictionary: basis}})
	add(all, sound, patchdict.Options{Patch: 2},
		patchdict.Options{Init: &patchdict.Result{}}, patchdict.Options{Groups: []string{}, Keeps: []int{}})
	add[patchdict.Criterion](all, sound, "", patchdict.ByRobust)
	add(all, sound, nil, &patchdict.Entry{})
	add(all, sound, nil, &patchdict.Evaluation{})
	add[measure.Decibels](all, sound, 0)
	add(all, sound, measure.Figures{})
	add(all, sound, nil, &measure.Survey{}, measure.NewSurvey(patches.Shape{}, 0))
	add(all, sound, restore.InpaintSettings{})
	add(all, hollow, restore.InpaintSettings{Dictionary: &dict.Dictionary{}})
	return all
}

// callables returns the functions, and the methods of the public types in all, by their names.
func callables(all table) map[string]reflect.Value {
	named := map[string]reflect.Value{}
	for _, function := range functions {
		value := reflect.ValueOf(function)
		named[path.Base(runtime.FuncForPC(value.Pointer()).Name())] = value
	}
	for kind := range all {
		owner := kind
		if kind.Kind() == reflect.Pointer {
			owner = kind.Elem()
		}
		if !strings.Contains(owner.PkgPath(), "patchdict") {
			continue
		}
		for i := range kind.NumMethod() {
			named[owner.String()+"."+kind.Method(i).Name] = kind.Method(i).Func
		}
	}
	return named
}

// eachCall calls use with every choice of arguments for function that begins with chosen.
func (all table) eachCall(function reflect.Type, chosen []argument, use func([]argument)) {
	if len(chosen) == function.NumIn() {
		use(chosen)
		return
	}
	kind := function.In(len(chosen))
	choices := all[kind]
	if choices == nil {
		choices = []argument{{value: reflect.Zero(kind)}}
	}
	for _, choice := range choices {
		all.eachCall(function, append(slices.Clip(chosen), choice), use)
	}
}

// fault calls a function, and says what is wrong with its answer, if anything is.
func fault(name string, function reflect.Value, chosen []argument) (text string) {
	defer func() {
		if cause := recover(); cause != nil {
			text = fmt.Sprint("panics: ", cause)
		}
	}()
	var values []reflect.Value
	mustFail := false
	for i, a := range chosen {
		values = append(values, a.value)
		optional := name == "measure.Basis" && i == 2 // These are the held-out blocks.
		mustFail = mustFail || a.hollow && !optional
	}
	call := function.Call
	if function.Type().IsVariadic() {
		call = function.CallSlice
	}
	for _, result := range call(values) {
		if result.CanFloat() && math.IsNaN(result.Float()) {
			return "gives NaN"
		}
		if mustFail && result.Type() == reflect.TypeFor[error]() && result.IsNil() {
			return "gives no error"
		}
	}
	return ""
}

func TestZeroValuesGiveAnErrorOrAnEmptyResult(t *testing.T) {
	all := arguments(t.Context())
	for name, function := range callables(all) {
		t.Run(name, func(t *testing.T) {
			all.eachCall(function.Type(), nil, func(chosen []argument) {
				text := fault(name, function, chosen)
				if text == "" {
					return
				}
				for _, a := range chosen {
					t.Logf("%.100s", fmt.Sprintf("%#v", a.value))
				}
				t.Fatal("with these arguments it", text)
			})
		})
	}
}

// exportedName returns the name of a function or method as [callables] has it, if users can call it.
func exportedName(file *ast.File, function *ast.FuncDecl) (name string, ok bool) {
	if function.Recv == nil {
		return file.Name.Name + "." + function.Name.Name, function.Name.IsExported()
	}
	receiver := function.Recv.List[0].Type
	if pointer, ok := receiver.(*ast.StarExpr); ok {
		receiver = pointer.X
	}
	owner := fmt.Sprint(receiver)
	return file.Name.Name + "." + owner + "." + function.Name.Name, function.Name.IsExported() && ast.IsExported(owner)
}

// publicSources returns the Go files, other than tests, of the root and the stages.
func publicSources(t *testing.T) (sources []string) {
	err := filepath.WalkDir(".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && slices.Contains([]string{"internal", "jobs", "cmd", "testdata"}, entry.Name()) {
			return fs.SkipDir
		}
		if strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
			sources = append(sources, name)
		}
		return err
	})
	if err != nil || len(sources) == 0 {
		t.Fatalf("found %d files: %v", len(sources), err)
	}
	return sources
}

func TestEveryExportedFunctionIsCalled(t *testing.T) {
	called := callables(arguments(t.Context()))
	for _, source := range publicSources(t) {
		file, err := parser.ParseFile(token.NewFileSet(), source, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for _, declaration := range file.Decls {
			function, ok := declaration.(*ast.FuncDecl)
			if !ok {
				continue
			}
			if name, ok := exportedName(file, function); ok && !called[name].IsValid() {
				t.Errorf("%s is not called: add it to functions, or its receiver to arguments", name)
			}
		}
	}
}
