package cli

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-tenon/git-tenon/pkg/internal/app"
	"github.com/git-tenon/git-tenon/pkg/internal/branch"
	"github.com/git-tenon/git-tenon/pkg/internal/evidence"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/report"
)

func verifyCommand(e *app.Env) *cli.Command {
	return &cli.Command{
		Name: "verify", UsageText: "git tenon verify --ci --since origin/main",
		Usage: msg.T("re-derive the verdict from the evidence"),
		Flags: []cli.Flag{
			sinceFlag(),
			nonEmpty("change", msg.T("judge the Change that starts with `NAME`")),
			&cli.BoolFlag{Name: "all-open", Usage: msg.T("judge every Change that has not landed")},
			&cli.BoolFlag{Name: "ci", Usage: msg.T("judge the commit HEAD, not the working tree")},
			&cli.BoolFlag{Name: "staged", Usage: msg.T("judge the index")},
			nonEmpty("head", msg.T("judge the commit `REV`")),
			&cli.BoolFlag{Name: "landed", Usage: msg.T("judge what a push brought to the base since --since")},
			nonEmpty("step", msg.T("judge as if in step `ID` of the workflow")),
			oneOf("candidate", msg.T("treat a run on other files as `error|warn|off`"), evidence.CandidateError, evidence.CandidateWarn, evidence.CandidateOff),
			&cli.BoolFlag{Name: "require-anchor", Usage: msg.T("fail unless every chain is anchored")},
			&cli.BoolFlag{Name: "fetch", Usage: msg.T("first fetch the base, enough history and the anchors")},
			oneOf("run", msg.T("run the `missing|all` suites here; this executes head's code"), evidence.RunMissing, evidence.RunAll),
			&cli.StringFlag{Name: "sample", Usage: msg.T("turn --run missing into all on `PERCENT` of invocations")},
			&cli.StringSliceFlag{Name: "with", Usage: msg.T("vouch for the runs whose statements are in `DIR`; may be repeated")},
			&cli.StringSliceFlag{Name: "approval", Usage: msg.T("take the approvals and rejections in `FILE`; may be repeated")},
			nonEmpty("approved-by", msg.T("vouch that `WHO` approved this very commit")),
			oneOf("format", msg.T("report as `text|json|sarif|markdown|codequality|html`"), report.Formats()...),
			nonEmpty("out", msg.T("write the report to `FILE`, and the text to standard output")),
			&cli.StringSliceFlag{Name: "also", Usage: msg.T("write another report, as `FORMAT=FILE`; may be repeated")},
			nonEmpty("expect-version", msg.T("refuse to judge unless this is version `V`")),
		},
		Action: func(c *cli.Context) error {
			o, err := verifyOptions(c)
			if err != nil {
				return err
			}
			return e.Verify(c.Context, o)
		},
	}
}

func verifyOptions(c *cli.Context) (app.VerifyOptions, error) {
	o := app.VerifyOptions{
		Selection: branch.Selection{
			Since: c.String("since"), Change: c.String("change"), AllOpen: c.Bool("all-open"), Head: c.String("head"), Staged: c.Bool("staged"),
		},
		Options: finding.Options{
			Step: c.String("step"), Candidate: c.String("candidate"), Run: c.String("run"), RequireAnchor: c.Bool("require-anchor"), Landed: c.Bool("landed"),
		},
		With: c.StringSlice("with"), Approvals: c.StringSlice("approval"), ApprovedBy: c.String("approved-by"),
		Fetch: c.Bool("fetch"), ExpectVersion: c.String("expect-version"),
	}
	if err := atMostOne(c, "since", "change", "all-open"); err != nil {
		return o, err
	}
	if err := atMostOne(c, "ci", "staged", "head"); err != nil {
		return o, err
	}
	if o.Landed && o.Since == "" {
		return o, msg.Hint(msg.Errorf("--landed needs --since"), "name the commit that the base was at before the push")
	}
	if c.Bool("ci") {
		o.Head = "HEAD"
		if o.Since == "" && o.Change == "" && !o.AllOpen {
			return o, msg.Hint(msg.Errorf("--ci needs one of --since, --change and --all-open"), "for a pull request: --since origin/main")
		}
	}
	if err := readSample(c, &o); err != nil {
		return o, err
	}
	err := readOutputs(c, &o)
	return o, err
}

func readSample(c *cli.Context, o *app.VerifyOptions) (err error) {
	if !c.IsSet("sample") {
		return nil
	}
	o.Sample, err = strconv.ParseFloat(strings.TrimSuffix(c.String("sample"), "%"), 64)
	switch inRange := o.Sample >= 0 && o.Sample <= 100; {
	case err != nil || !inRange:
		return msg.Errorf("--sample takes a number from 0 to 100, not %q", c.String("sample"))
	case o.Run == "":
		return msg.Errorf("--sample needs --run missing")
	}
	return nil
}

func readOutputs(c *cli.Context, o *app.VerifyOptions) error {
	o.Format = cmp.Or(c.String("format"), "text")
	if c.IsSet("out") && c.String("out") != "-" {
		o.Files, o.Format = []app.Output{{Format: o.Format, Path: c.String("out")}}, "text"
	}
	for _, value := range c.StringSlice("also") {
		format, path, _ := strings.Cut(value, "=")
		if path == "" || !slices.Contains(report.Formats(), format) {
			return msg.Errorf("--also takes FORMAT=FILE with one of %s, not %q", strings.Join(report.Formats(), ", "), value)
		}
		o.Files = append(o.Files, app.Output{Format: format, Path: path})
	}
	return nil
}
