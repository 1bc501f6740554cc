package stdlib

import rt "github.com/readyroom/readyroom/runtime"

// A quat is a rotation. It is kept as a vector of four components, but has no arithmetic operators.
const (
	quatType = "quat"
	errQuat  = rt.Reason("invalid_quat")
)

func defineQuat(a API) {
	a.Define(newQuat, "quat")
	methods, _ := rt.AsTable(rt.ToValue(map[string]rt.GoFunction{
		"normalize": normalizeQuat,
		"mul":       multiplyQuats,
		"rotate":    rotateByQuat,
		"table":     vectorTable,
		"unpack":    unpackVector,
	}))
	defineVectorType(a, quatType, vectorIndex(methods))
}

func newQuat(t *rt.Thread) int {
	q, isValid := constructorArgs(t).first(4)
	if !isValid {
		return t.Fail(rt.Nil, errQuat)
	}
	return q.pushAs(t, quatType)
}

// normalizeQuat turns a quat of zeros into the rotation that changes nothing.
func normalizeQuat(t *rt.Thread) int {
	q, _ := vectorArg(t, 1).first(4)
	if length(q) == 0 {
		q.of[3] = 1
	}
	return q.unit().pushAs(t, quatType)
}

func multiplyQuats(t *rt.Thread) int {
	other, isValid := readVector(t, t.Arg(2)).first(4)
	if !isValid {
		return t.Fail(rt.Nil, errQuat)
	}
	return hamilton(vectorArg(t, 1), other).pushAs(t, quatType)
}

// rotateByQuat assumes that the quat has a length of 1, so that its conjugate is its inverse.
func rotateByQuat(t *rt.Thread) int {
	q := vectorArg(t, 1)
	v, isValid := readVector(t, t.Arg(2)).first(3)
	if !isValid {
		return t.Fail(rt.Nil, errVector)
	}
	conjugate := q.scaled(-1)
	conjugate.of[3] = q.of[3]
	rotated, _ := hamilton(hamilton(q, v), conjugate).first(3)
	return rotated.push(t)
}
