package stdlib

import (
	"slices"

	rt "github.com/readyroom/readyroom/runtime"
)

const errNoVehicles = rt.Reason("vehicles_unavailable")

// defineSeats gives Open77.players its other names for functions of Open77.vehicles.
func defineSeats(a API) {
	g := a.Needing("world.vehicles")
	g.Define(seatAlias("getPlayerSeat", rt.Nil), "Open77.players.getVehicleSeat")
	g.Define(seatAlias("warpPlayerIntoVehicle", rt.Bool(false)), "Open77.players.warpIntoVehicle")
	g.Define(seatAlias("taskPlayerEnter", rt.Bool(false)), "Open77.players.taskEnterVehicle")
	g.Define(seatAlias("taskPlayerLeave", rt.Bool(false)), "Open77.players.taskLeaveVehicle")
	g.Define(seatAlias("forcePlayerOutOfVehicle", rt.Bool(false)), "Open77.players.forceOutOfVehicle")
	g.Define(seatAlias("setPlayerExitLocked", rt.Bool(false)), "Open77.players.setVehicleExitLocked")
}

// seatAlias looks the function up at each call, because Open77.vehicles is
// there only while a game or a resource provides it.
func seatAlias(name string, failure rt.Value) rt.GoFunction {
	return func(t *rt.Thread) int {
		found := t.VM().Globals.Value()
		for _, key := range []string{"Open77", "vehicles", name} {
			found = t.Index(found, rt.String(key))
			if rt.IsNil(found) {
				return t.Fail(failure, errNoVehicles)
			}
		}
		args := slices.Clone(argsFrom(t, 1))
		t.Push(found)
		for _, arg := range args {
			t.Push(arg)
		}
		return t.Call(len(args), rt.AllResults)
	}
}
