package stdlib

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/database"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	useDatabase   = "database.access"
	maxStatements = 64
	maxTemplates  = 256

	errTransaction = rt.Reason("invalid_transaction")
)

// query is one of the calls of MySQL.
type query struct {
	names []string
	// shape gives what the script gets.
	shape       func(s database.Statement, r database.Result) rt.Value
	transaction bool
}

var queries = []query{
	{names: []string{"query", "prepare"}, shape: func(s database.Statement, r database.Result) rt.Value {
		if !s.Returns {
			return rt.ToValue(map[string]int64{"affectedRows": r.Affected, "insertId": r.InsertID})
		}
		return rt.NewList(r.Rows).Value()
	}},
	{names: []string{"single"}, shape: func(_ database.Statement, r database.Result) rt.Value { return nth(r.Rows, 0) }},
	{names: []string{"scalar"}, shape: func(_ database.Statement, r database.Result) rt.Value { return cmp.Or(r.First, rt.Nil) }},
	{names: []string{"insert"}, shape: func(_ database.Statement, r database.Result) rt.Value { return rt.Int(r.InsertID) }},
	{names: []string{"update", "rawExecute"}, shape: func(_ database.Statement, r database.Result) rt.Value { return rt.Int(r.Affected) }},
	{names: []string{"transaction"}, transaction: true, shape: func(database.Statement, database.Result) rt.Value { return rt.Bool(true) }},
}

func defineDatabase(a api) {
	for _, q := range queries {
		name := "MySQL." + q.names[0]
		a.needing().defineCallable(q.call, name)
		a.define(q.await, name+".await")
		a.notePermission(useDatabase, name, name+".await")
		for _, other := range q.names[1:] {
			a.alias("MySQL."+other, name)
		}
	}
	g := a.needing(useDatabase)
	g.define(whenDatabaseReady, "MySQL.ready")
	g.define(func(i *host.Instance) error {
		if backend := backendOf(i); backend != nil {
			return backend.State()
		}
		return database.ErrUnavailable
	}, "MySQL.isReady")
	a.alias("Open77.database", "MySQL")
}

// notePermission records the permission of functions that check it themselves. They
// do so because a refusal must reach their callback, which a guard knows nothing of.
func (a api) notePermission(permission string, names ...string) {
	for _, name := range names {
		binding := a.byName[name]
		binding.Permissions = []string{permission}
		a.byName[name] = binding
	}
}

func backendOf(i *host.Instance) database.Backend { return host.Service[database.Backend](i.Host, nil) }

func whenDatabaseReady(t *rt.Thread, i *host.Instance, fn rt.Value) error {
	if _, isFunction := fn.(*rt.Function); !isFunction {
		return fmt.Errorf("%w: a function expected, got %s", host.ErrArgument, rt.TypeName(fn))
	}
	if backendOf(i) == nil {
		return database.ErrUnavailable
	}
	i.CheckTaskQuota(t)
	task := i.NewTask(host.Origin{Kind: "thread"}, fn)
	i.Effect(func() {
		forget := backendOf(i).WhenReady(task.Start)
		task.Done = func([]rt.Value, error) { forget() }
	})
	return nil
}

// templates are the SQL that a resource has used, read once.
type templates map[string]*database.Template

func statementOf(t *rt.Thread, sql, parameters rt.Value) (_ database.Statement, err error) {
	text, ok := sql.(rt.String)
	if !ok {
		return database.Statement{}, fmt.Errorf("%w: a string expected, got %s", database.ErrQuery, rt.TypeName(sql))
	}
	known := host.Local[templates](host.InstanceOf(t))
	template := (*known)[string(text)]
	if t.Charge(1000); template == nil {
		t.Charge(4 * len(text))
		if template, err = database.Parse(string(text)); err != nil {
			return database.Statement{}, err
		}
		if len(*known) < maxTemplates {
			put(known, string(text), template)
		}
	}
	return template.Bind(parameters)
}

// transactionOf takes a list of SQL strings, {query =, values =} and {sql, values}.
func transactionOf(t *rt.Thread, given rt.Value) (statements []database.Statement, err error) {
	list, ok := rt.AsTable(given)
	if !ok || list.Len() == 0 || list.Len() > maxStatements {
		return nil, fmt.Errorf("%w: give a list of 1 to %d statements", errTransaction, maxStatements)
	}
	statements = make([]database.Statement, list.Len())
	for n, sql := range list.Items() {
		values := rt.Nil
		if item, ok := rt.AsTable(sql); ok && item.Len() > 0 {
			sql, values = item.Items()[0], nth(item.Items(), 1)
		} else if ok {
			if sql, values = item.Field("query"), item.Field("values"); rt.IsNil(values) {
				values = item.Field("parameters")
			}
		}
		if statements[n], err = statementOf(t, sql, values); err != nil {
			return nil, fmt.Errorf("%w, in statement %d", err, n+1)
		}
	}
	return statements, nil
}

// read gives the request that a call makes, or why it cannot be sent.
func (q query) read(t *rt.Thread, first, parameters rt.Value) (request database.Request, err error) {
	i := host.InstanceOf(t)
	if err := i.Require(t.Site(), useDatabase); err != nil {
		return request, err
	}
	request.Transaction = q.transaction
	if q.transaction {
		request.Statements, err = transactionOf(t, first)
	} else {
		request.Statements = make([]database.Statement, 1)
		request.Statements[0], err = statementOf(t, first, parameters)
	}
	if backendOf(i) == nil {
		err = cmp.Or(err, fmt.Errorf("%w: database.url is not set", database.ErrUnavailable))
	}
	return request, err
}

// begin sends a request, as an Effect. If it is refused instead, the promise is rejected too.
func (q query) begin(t *rt.Thread, first, parameters rt.Value) (answer *promise, refusal error) {
	i := host.InstanceOf(t)
	request, refusal := q.read(t, first, parameters)
	answer = newPending(i, i.Host.Config.Database.TimeoutSeconds.Duration()+time.Second, database.ErrTimeout, func() {})
	if refusal != nil {
		answer.finish(nil, reasonOf(noteCause(t, refusal)))
		return answer, refusal
	}
	site := t.Site()
	i.Effect(func() {
		backendOf(i).Run(request, func(result database.Result, err error) {
			if result.Cut {
				i.WarnOnce(site.String(), "%s: the result was cut at database.maxRows, %d rows", site, len(result.Rows))
			} else if err != nil && i.Closed() {
				i.Log.Error(fmt.Sprintf("%s: a query failed after the resource had stopped: %s", site, err))
			}
			answer.finish([]rt.Value{q.shape(request.Statements[0], result)}, err)
		})
	})
	return answer, nil
}

// results gives what the script gets for a request that was sent. A rollback is false, and other failures nil.
func (q query) results(values []rt.Value) []rt.Value {
	if q.transaction && len(values) > 1 {
		return []rt.Value{rt.Bool(false), values[1]}
	}
	return values
}

func (q query) await(t *rt.Thread) int {
	t.CheckSuspend()
	answer, refusal := q.begin(t, t.Arg(1), t.Arg(2))
	values := answer.await(t)
	if refusal != nil || answer.state != resolved && !q.transaction {
		t.Raise("%s", values[1])
	}
	return t.Return(q.results(values)...)
}

// call is the form with a callback, which may stand in place of the parameters.
func (q query) call(t *rt.Thread) int {
	parameters, callback := t.Arg(3), t.Arg(4)
	if _, early := parameters.(*rt.Function); early {
		parameters, callback = rt.Nil, parameters
	} else if !rt.IsNil(callback) {
		t.FunctionArg(4)
	}
	i, site := host.InstanceOf(t), t.Site()
	i.CheckTaskQuota(t)
	answer, refusal := q.begin(t, t.Arg(2), parameters)
	answer.then(t, func(t *rt.Thread, values []rt.Value) {
		if refusal == nil {
			// Few callbacks look at their second argument.
			if answer.state != resolved {
				i.WarnOnce(fmt.Sprint(site, values[1]), "%s: the query failed: %s", site, values[1])
			}
			values = q.results(values)
		}
		if !rt.IsNil(callback) {
			t.Apply(callback, values...)
		}
	}, callback)
	return outcome(t, refusal)
}

// reasonOf gives a refusal without its cause.
func reasonOf(err error) error {
	if reason, ok := errors.AsType[rt.Reason](err); ok {
		return reason
	}
	return err
}
