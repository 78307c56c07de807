package cli

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-tenon/git-tenon/pkg/internal/agent"
	"github.com/git-tenon/git-tenon/pkg/internal/app"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/report"
)

// flagValues returns what a flag may be given.
func (p *position) flagValues(flag cli.Flag, typed string) []suggestion {
	if choice, ok := flag.(*choiceFlag); ok {
		return suggest(choice.words...)
	}
	switch name := flag.Names()[0]; name {
	case "also":
		if strings.Contains(typed, "=") {
			return suggest(completeFiles)
		}
		var starts []string
		for _, format := range report.Formats() {
			starts = append(starts, format+"=")
		}
		return suggest(starts...)
	case "on-denial":
		return suggest("block", "log")
	case "change", "workflow", "step":
		return p.valuesOf(strings.ToUpper(name))
	}
	placeholder, _ := describeFlag(flag)
	return p.valuesOf(placeholder)
}

// valuesOf returns what may stand for a placeholder of the usage.
func (p *position) valuesOf(placeholder string) []suggestion {
	switch placeholder {
	case "FILE", "PATH", "DIR", "KEY.pub", "ITEM":
		return suggest(completeFiles)
	case "SHELL":
		return suggest(shells()...)
	case "HOST":
		// The generic dialect has no settings to install into.
		return suggest(slices.DeleteFunc(agent.Names(), func(name string) bool { return name == agent.Generic && p.command.ArgsUsage == placeholder })...)
	case "CODE":
		var codes []suggestion
		for _, rule := range finding.Rules() {
			codes = append(codes, suggestion{string(rule.Code), rule.Title.String()})
		}
		return codes
	}
	names := app.CompletionNames(p.ctx)
	return suggest(map[string][]string{
		"SUITE": names.Suites, "CHANGE": names.Changes, "WORKFLOW": names.Workflows, "STEP": names.Steps, "EVENT": names.Events,
		"REF": names.Refs, "REV": names.Refs, "REMOTE": names.Remotes,
	}[placeholder]...)
}
