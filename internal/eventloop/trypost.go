package eventloop

// TryPost is Post without the wait, so the loop itself may call it. It drops the job if the inbox is full.
func (l *Loop) TryPost(job func()) {
	select {
	case l.inbox <- job:
	default:
	}
}
