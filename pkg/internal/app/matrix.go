package app

import (
	"context"
	"encoding/json"

	"github.com/git-tenon/git-tenon/pkg/internal/branch"
	"github.com/git-tenon/git-tenon/pkg/internal/evidence"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
)

// matrixJob is one job as a CI system's matrix takes it. An empty text means none.
type matrixJob struct {
	Suite string `json:"suite"`
	Env   string `json:"env"`
	Shard string `json:"shard"`
}

// Matrix prints the jobs that lack fresh evidence.
func (e *Env) Matrix(ctx context.Context, since string) error {
	return e.within(ctx, func(w *workspace) error {
		s, err := w.judge(branch.Selection{Since: since, Head: branch.DefaultRev(w.repo)}, evidence.Request{})
		if err != nil {
			return err
		}
		if err := branch.Obstacle(s.Verdict.Needing(finding.SetUp)); err != nil {
			return err
		}
		matrix := struct {
			Include []matrixJob `json:"include"`
		}{[]matrixJob{}}
		for _, job := range s.LackingJobs() {
			matrix.Include = append(matrix.Include, matrixJob{job.Suite.Name, job.Env, job.Shard.String()})
		}
		return json.NewEncoder(w.Stdout).Encode(matrix)
	})
}
