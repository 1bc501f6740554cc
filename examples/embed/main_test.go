package main

func Example() {
	main()
	// Output:
	// ["session:welcome",{"playerId":1,"identifier":"ada"}]
	// ["chat:addMessage",{"type":"system","author":"server","text":"Today: fog, 11 degrees."}]
	// ["session:closed","server_shutdown"]
}
