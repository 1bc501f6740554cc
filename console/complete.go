package console

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

// Complete gives the words that could end a partly typed line, and what comes before them.
func (c *Console) Complete(ctx context.Context, line string) (head string, completions []string) {
	start := strings.LastIndexByte(line, ' ') + 1
	head, partial := line[:start], line[start:]
	found := make(chan []string, 1)
	if c.host.Do(ctx, func() { found <- c.candidates(strings.Fields(head)) }) != nil {
		return head, nil
	}
	for _, candidate := range <-found {
		if strings.HasPrefix(strings.ToLower(candidate), strings.ToLower(partial)) && !slices.Contains(completions, candidate+" ") {
			completions = append(completions, candidate+" ")
		}
	}
	return head, completions
}

func (c *Console) candidates(typed []string) (candidates []string) {
	if len(typed) == 0 {
		return c.names()
	}
	for _, command := range c.family(typed[0]) {
		words, placeholders := command.split()
		common := min(len(words), len(typed))
		switch at := len(typed) - len(words); {
		case !slices.EqualFunc(words[:common], typed[:common], strings.EqualFold):
		case at < 0:
			candidates = append(candidates, words[len(typed)])
		case len(placeholders) > 0 && fits(placeholders, max(at+1, len(placeholders))):
			candidates = append(candidates, c.valuesOf(placeholders[min(at, len(placeholders)-1)])...)
		}
	}
	return candidates
}

func (c *Console) valuesOf(placeholder string) (values []string) {
	switch strings.Trim(placeholder, "[].") {
	case "COMMAND":
		return c.names()
	case "RESOURCE":
		for _, r := range c.host.Resources() {
			values = append(values, r.Name)
		}
	case "ID":
		for p := range c.host.Players() {
			values = append(values, strconv.Itoa(p.ID))
		}
	}
	return values
}
