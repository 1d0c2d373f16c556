package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/folder"
	"github.com/patchdict/patchdict/jobs/recovery"
)

func recoverCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "recover",
		Short: "Run the paper's experiment on planted dictionaries",
		Long: `Recover plants a dictionary A in Y = AX, where X has m = 10·n^power Bernoulli-
Gaussian columns of density theta, and counts the instances in which the solves
find every atom. It writes recovery.csv and recovery.png as it goes.`,
		Example: `  patchdict recover
  patchdict recover --n 30,50,70,100 --dictionary orthogonal -o out/orthogonal
  patchdict recover --n 30 --solver subgradient --iterations 3500 --tolerance 0.045`,
		Args: cobra.NoArgs,
	}
	var dir, kind string
	var solving solvingFlags
	e := recovery.Experiment{Instances: 10, Tolerance: 1e-3}
	flags := cmd.Flags()
	flags.StringVarP(&dir, "output", "o", "out/recovery", "the folder to write")
	flags.IntSliceVar(&e.N, "n", []int{30, 50}, "dimensions")
	flags.Float64SliceVar(&e.Theta, "theta", []float64{0.1, 0.3, 0.5}, "shares of the coefficients that are not zero")
	flags.Float64SliceVar(&e.Power, "power", []float64{0.5, 1, 1.5, 2, 2.5}, "powers of n")
	// The help would otherwise show these defaults to six decimals.
	flags.Lookup("theta").DefValue = "[0.1,0.3,0.5]"
	flags.Lookup("power").DefValue = "[0.5,1,1.5,2,2.5]"
	intFlag(flags, &e.Instances, "instances", 1, large, "problems for each point")
	choiceFlag(cmd, &kind, "dictionary", "what is planted", "identity", "orthogonal")
	floatFlag(flags, &e.Tolerance, "tolerance", 1e-6, 1, "the distance within which an atom is found")
	intFlag(flags, &e.Atoms, "atoms", 1, large, "how many atoms make a success (default all)")
	solving.register(cmd)
	flags.Lookup("starts").Usage = "the most random starts of an instance (default round(5·n·ln n))"
	var figures vectorKinds
	flags.Var(&figures, "figures", figuresUsage)
	cmd.PreRunE = func(*cobra.Command, []string) error {
		switch {
		case slices.Min(e.N) < max(2, e.Atoms):
			return fmt.Errorf("each of --n %v must be at least %d", e.N, max(2, e.Atoms))
		case !(slices.Min(e.Theta) > 0 && slices.Max(e.Theta) <= 1):
			return fmt.Errorf("each of --theta %v must be above 0 and at most 1", e.Theta)
		case !(slices.Min(e.Power) >= 0) || math.IsInf(slices.Max(e.Power), 0):
			return fmt.Errorf("each of --power %v must be finite and at least 0", e.Power)
		}
		e.Orthogonal = kind == "orthogonal"
		e.Solver = solving.solver()
		e.Starts = solving.starts
		e.Seed = solving.seed
		return solving.check()
	}
	cmd.RunE = work(t, func(ctx context.Context, _ []string) error {
		if err := e.CheckMemory(); err != nil {
			return err
		}
		if err := folder.Recovery.Check(dir, nil, folder.RecoveryPlots(figures)...); err != nil {
			return err
		}
		var done []recovery.Cell
		err := e.Run(ctx, t.progress("recovering"), func(cells []recovery.Cell) error {
			done = cells
			if c := cells[len(cells)-1]; !t.json {
				t.clearProgress()
				fmt.Printf("n = %-3d  θ = %-4g  power %-4g  m = %-8d  recovered %d of %d\n", c.N, c.Theta, c.Power, c.M,
					c.Recovered, c.Instances)
			}
			return folder.Recovery.Write(ctx, dir, folder.OfRecovery(cells, figures...))
		})
		if err != nil {
			return err
		}
		return present(t, done, func(w io.Writer) {
			fmt.Fprintf(w, "Wrote recovery.csv and recovery.png in %s\n", printable(dir))
		})
	})
	return cmd
}
