// Package routes lets resources answer HTTP, each under /NAME/.
//
// A script registers a function for a prefix of paths through [Listen]. [Handler] takes requests from an HTTP
// server, runs the function as a task on the loop, and waits for the response that the script sends.
package routes

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	maxPrefixBytes = 62

	errUnavailable = rt.Reason("http_handlers_unavailable")
	errHandler     = rt.Reason("invalid_handler")
	errPrefix      = rt.Reason("invalid_prefix")
	errNoRoute     = rt.Reason("route_not_found")
)

// routes has the HTTP handlers of one generation of a resource.
type routes struct {
	handlers engine.Functions // It is keyed by prefix, which starts and ends with a slash.
	open     int              // It counts the requests that have no answer yet.
}

// readPrefix returns a script's prefix as routes keeps it, or the reason why there can be no such route.
func readPrefix(i *engine.Instance, given rt.Value) (string, error) {
	if i.Host.Config.HTTPHandlers.Listen == "" {
		return "", errUnavailable
	}
	text, isString := given.Text()
	path := strings.Trim(text, "/")
	switch {
	case !isString || len(path) > maxPrefixBytes:
		return "", fmt.Errorf("%w: it must be a string of at most %d bytes", errPrefix, maxPrefixBytes)
	case strings.ContainsAny(path, `?#\`), strings.ContainsFunc(path, unicode.IsControl),
		slices.Contains(strings.Split(path, "/"), ".."):
		return "", fmt.Errorf("%w: it must be a plain path such as /hook", errPrefix)
	case path == "":
		return "/", nil
	}
	return "/" + path + "/", nil
}

// publicRoute returns the path that a client asks for to reach a prefix.
func publicRoute(i *engine.Instance, prefix string) string {
	return "/" + i.Name() + strings.TrimSuffix(prefix, "/")
}

// Listen has a resource's function answer the paths below a prefix, and returns the route as clients see it.
// If several prefixes match a path, the longest wins.
func Listen(i *engine.Instance, prefix, handler rt.Value) (route string, err error) {
	if _, isFunction := handler.Function(); !isFunction {
		return "", fmt.Errorf("%w: a function expected, got %s", errHandler, rt.TypeName(handler))
	}
	key, err := readPrefix(i, prefix)
	if err != nil {
		return "", err
	}
	return publicRoute(i, key), engine.Local[routes](i).handlers.Set(i, key, handler)
}

// Unlisten removes the handler of a prefix. Requests that are open can still be answered.
func Unlisten(i *engine.Instance, prefix rt.Value) error {
	key, err := readPrefix(i, prefix)
	if err == nil && !engine.Local[routes](i).handlers.Remove(key) {
		return errNoRoute
	}
	return err
}

// List returns a resource's routes as clients see them, the longest first.
func List(i *engine.Instance) (list []string) {
	for prefix := range engine.Local[routes](i).handlers {
		list = append(list, publicRoute(i, prefix))
	}
	slices.SortFunc(list, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	return list
}

// find returns the longest prefix that a path is at or below, or "".
func (r *routes) find(path string) string {
	prefix := path + "/"
	for prefix != "" && r.handlers[prefix] == nil {
		withoutSlash := prefix[:len(prefix)-1]
		prefix = prefix[:strings.LastIndexByte(withoutSlash, '/')+1]
	}
	return prefix
}
