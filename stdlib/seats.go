package stdlib

import (
	"slices"

	rt "github.com/readyroom/readyroom/runtime"
)

const errNoVehicles = rt.Reason("vehicles_unavailable")

// defineSeats gives Open77.players its other names for functions of Open77.vehicles.
func defineSeats(a api) {
	g := a.needing("world.vehicles")
	g.define(seatAlias("getPlayerSeat", rt.Nil), "Open77.players.getVehicleSeat")
	g.define(seatAlias("warpPlayerIntoVehicle", rt.Bool(false)), "Open77.players.warpIntoVehicle")
	g.define(seatAlias("taskPlayerEnter", rt.Bool(false)), "Open77.players.taskEnterVehicle")
	g.define(seatAlias("taskPlayerLeave", rt.Bool(false)), "Open77.players.taskLeaveVehicle")
	g.define(seatAlias("forcePlayerOutOfVehicle", rt.Bool(false)), "Open77.players.forceOutOfVehicle")
	g.define(seatAlias("setPlayerExitLocked", rt.Bool(false)), "Open77.players.setVehicleExitLocked")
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
