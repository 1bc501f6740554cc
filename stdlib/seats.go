package stdlib

import (
	"slices"

	rt "github.com/readyroom/readyroom/runtime"
)

const errNoVehicles = rt.Reason("vehicles_unavailable")

// defineSeats adds the functions of Open77.players that are other names for functions of Open77.vehicles.
func defineSeats(a API) {
	vehicles := a.Needing("world.vehicles")
	vehicles.Define(seatAlias("getPlayerSeat", rt.Nil), "Open77.players.getVehicleSeat")
	vehicles.Define(seatAlias("warpPlayerIntoVehicle", rt.Bool(false)), "Open77.players.warpIntoVehicle")
	vehicles.Define(seatAlias("taskPlayerEnter", rt.Bool(false)), "Open77.players.taskEnterVehicle")
	vehicles.Define(seatAlias("taskPlayerLeave", rt.Bool(false)), "Open77.players.taskLeaveVehicle")
	vehicles.Define(seatAlias("forcePlayerOutOfVehicle", rt.Bool(false)), "Open77.players.forceOutOfVehicle")
	vehicles.Define(seatAlias("setPlayerExitLocked", rt.Bool(false)), "Open77.players.setVehicleExitLocked")
}

// seatAlias makes a function that calls a function of Open77.vehicles. It looks that up at each call, because
// the namespace is there only while a game or a resource provides it. Otherwise it returns failure and a reason.
func seatAlias(name string, failure rt.Value) rt.GoFunction {
	return func(t *rt.Thread) int {
		original := namespaceMember(t, "vehicles", name)
		if rt.IsNil(original) {
			return t.Fail(failure, errNoVehicles)
		}

		args := slices.Clone(argsFrom(t, 1))
		t.Push(original)
		for _, arg := range args {
			t.Push(arg)
		}
		return t.Call(len(args), rt.AllResults)
	}
}
