package engine_test

import (
	"testing"
	"time"
)

// till asks "stock" for something between a debit and its credit.
const till = `exports("price", function() return 5 end)
	RegisterCommand("buy", function() print("credit", Open77.exports.call("stock", "take"):await()) end) `

// pricePoller makes a synchronous call of the till every 100 ms, and so is blocked while that is replaced.
const pricePoller = `CreateThread(function() while true do Wait(100) exports.till:price() end end) `

func TestACallThatWasMadeBeforeAReloadIsAnswered(t *testing.T) {
	for name, others := range map[string]files{
		"it calls back": {"stock": `exports("take", function() Wait(500) return exports.till:price() end)`},
		"it awaits a call back": {
			"stock": `exports("take", function() Wait(500) return Open77.exports.call("till", "price"):await() end)`,
		},
		"a third resource calls back": {
			"stock": `exports("take", function() return Open77.exports.call("depot", "take"):await() end)`,
			"depot": `exports("take", function() Wait(500) return exports.till:price() end)`,
		},
		"its resource is blocked": {"stock": pricePoller + `exports("take", function() Wait(500) return 5 end)`},
		"it needs another task of a blocked resource": {"stock": pricePoller + `exports("take", function()
			local answer = promise.new()
			CreateThread(function() Wait(500) answer:resolve(5) end)
			return answer:await()
		end)`},
	} {
		t.Run(name, func(t *testing.T) {
			others["till"] = till
			h := setup.Start(t, others)
			h.Join("ada").Say("/buy")
			_ = h.Reload("till")
			h.Advance(time.Second)
			h.Expect("till: credit 5")
		})
	}
}

func TestACallIsAnsweredThatWaitedBehindAnEarlierReload(t *testing.T) {
	h := setup.Start(t, files{"till": till, "other": `exports("ping", function() end) ` + slowToStop, "stock": `
		CreateThread(function() Wait(50) exports.other:ping() end)
		exports("take", function() Wait(500) return 5 end) ` + pricePoller})
	h.Join("ada").Say("/buy")
	_ = h.Reload("other")
	_ = h.Reload("till")
	h.Advance(2 * time.Second)
	h.Expect("other: saved", "till: credit 5")
}

func TestAThreadThatOutlivesACallWaitsForTheCallersNewCode(t *testing.T) {
	h := setup.Start(t, files{
		"till": till + slowToStop + `exports("generation", GetCurrentResourceGeneration)`,
		"stock": `exports("take", function()
			CreateThread(function() Wait(500) print(exports.till:generation()) end)
			return 5
		end)`,
	})
	h.Join("ada").Say("/buy")
	_ = h.Reload("till")
	h.Advance(2 * time.Second)
	h.Expect("till: credit 5", "till: saved", "stock: 2")
}

func TestACallOfAResourceThatStopsForGoodFailsAtOnce(t *testing.T) {
	h := setup.Start(t, files{
		"till":  till + slowToStop,
		"stock": onGo(`print(select(2, pcall(exports.till.price)))`),
	})
	ada := h.Join("ada")
	h.Stop("till")
	ada.Emit(`["go"]`)
	h.Expect("stock: export till:price export_resource_unavailable")
	h.Advance(2 * time.Second)
	h.Expect("till: saved")
}

// steadyHolder holds everyone for as long as it runs, and calls Before ahead of each refresh.
const steadyHolder = `Open77.ready.participate({timeoutMs = 2000})
	local function holdAll() for _, id in ipairs(GetPlayers()) do Open77.ready.hold(id) end end
	holdAll()
	CreateThread(function() while true do Wait(300) Before() holdAll() end end) `

func TestHoldsLastWhileTheirHolderWaitsForAnotherResource(t *testing.T) {
	const slowStore = `exports("ping", function() end) `
	for name, holder := range map[string]files{
		"it depends on it": {
			"holder":            steadyHolder + `function Before() end`,
			"holder/open77.lua": `dependency "store" server_script "main.lua"`,
		},
		"it calls it": {"holder": steadyHolder + `function Before() exports.store:ping() end`},
	} {
		t.Run(name, func(t *testing.T) {
			holder["store"] = slowStore + atOwnStop(`Wait(8000)`)
			holder["w"] = watcher
			h := setup.Start(t, holder)
			ada := h.Join("ada")
			_ = h.Restart("store")
			h.Advance(time.Second)
			bob := h.Join("bob")
			h.Advance(time.Minute)
			h.Expect()
			if ada.Gate.IsOpen() || bob.Gate.IsOpen() {
				t.Errorf("the holds are %v and %v", ada.Gate.Holds, bob.Gate.Holds)
			}
		})
	}
}

func TestABlockedResourceCanStillLookUpWhoLeft(t *testing.T) {
	h := setup.Start(t, files{
		"till":  till + slowToStop,
		"stock": pricePoller + `AddEventHandler("playerDropped", function() print(GetPlayerName(source)) end)`,
	})
	ada := h.Join("ada")
	_ = h.Reload("till")
	h.Advance(500 * time.Millisecond)
	ada.Leave()
	h.Advance(time.Second)
	h.Expect("till: saved", "stock: ada")
}

func TestACallThatWasMadeBeforeAReloadMayAskItsCallerToVeto(t *testing.T) {
	h := setup.Start(t, files{
		"till":  till + `AddEventHandler("taking", function() print("asked") end)`,
		"stock": `exports("take", function() Wait(500) TriggerCancellableEvent("taking"):await() return 5 end)`,
	}, "resources.hostWideEvents=true")
	h.Join("ada").Say("/buy")
	_ = h.Reload("till")
	h.Advance(time.Second)
	h.Expect("till: asked", "till: credit 5")
}
