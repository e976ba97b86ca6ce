package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sojourn/sojourn/profiles"
	"github.com/sojourn/sojourn/reliability"
	"github.com/sojourn/sojourn/reliability/reweigh"
)

// evidenceFlags asks for the figures that take a second reading of the records.
type evidenceFlags struct {
	classical bool
	profile   string
}

func (f *evidenceFlags) add(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.classical, "classical", false, "add the arc model, the testing chain and the Kullback discriminant")
	cmd.Flags().StringVar(&f.profile, "profile", "", "add the reliability under another `PROFILE`: a name, a file or a mix; a target is then decided under it")
}

func (f *evidenceFlags) fill(ctx context.Context, ledger *reliability.Ledger, report *reliability.Report) (err error) {
	if f.classical {
		if report.Classical, err = ledger.Classical(ctx, report); err != nil {
			return err
		}
	}
	if f.profile == "" {
		return nil
	}
	name, err := profiles.Choose(ledger.Header().Model, f.profile)
	if err != nil {
		return err
	}
	report.Reweighted, err = reweigh.Under(ctx, ledger, report, name)
	return err
}
