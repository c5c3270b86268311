package tensor

import "libtensor/tensor/internal/native"

// Special values in [ContextOptions].
const (
	AllCores = native.TSR_ALL_CORES // for Threads
	NoCache  = native.TSR_NO_CACHE  // for CacheMebibytes
)

// ContextOptions configures a [Context]. Zero selects each default.
type ContextOptions struct {
	Threads        int     // the most that one call uses: 1 (the default) to 1024, or AllCores
	Backend        Backend // BackendAutomatic by default
	CacheMebibytes int     // the bound on large freed blocks kept: 64 by default, or NoCache
	MemoryLimit    uint64  // the bound on bytes in use; none by default
}

// A Context holds worker threads, a cache of memory and limits, for the scopes that
// [Context.NewScope] opens. A nil *Context is the default one, which has no workers. A context
// belongs to no scope.
type Context struct {
	handle  handle
	limited bool // whether it has a MemoryLimit
}

// NewContext creates a context. No thread starts before its first large call.
func NewContext(options ContextOptions) (*Context, error) {
	address, err := decode(native.Shim_context_create(
		options.Threads, int(options.Backend), options.CacheMebibytes, int64(options.MemoryLimit)))
	if err != nil {
		return nil, err
	}
	c, workers := &Context{limited: options.MemoryLimit != 0}, native.Tsr_context_threads(address)-1
	c.handle.own(nil, objectClaim(address, native.Tsr_context_release, newCharge(0, workers)))
	pace() // earlier contexts may have been dropped with full caches
	return c, nil
}

// Threads returns the most threads that one call uses, or 0 if the context is closed.
func (c *Context) Threads() (threads int) {
	c.run(func(context int64) int64 {
		threads = native.Tsr_context_threads(context)
		return 0
	})
	return threads
}

// Trim frees the blocks that the context keeps for reuse.
func (c *Context) Trim() {
	c.run(func(context int64) int64 {
		native.Tsr_context_trim(context)
		return 0
	})
}

// Close stops the workers, once the calls in progress return and any scopes from
// [Context.NewScopeWithContext] are closed. It always returns nil. Further operations in the
// context's scopes fail, but their tensors can still be read, or taken out with [Tensor.In].
func (c *Context) Close() error {
	if c == nil {
		return nil
	}
	return c.handle.close()
}

func (c *Context) address() int64 {
	if c == nil {
		return 0
	}
	return c.handle.address
}

func (c *Context) isLimited() bool { return c != nil && c.limited }

func (c *Context) isClosed() bool { return c != nil && c.handle.err() != nil }

// run makes a call with the context held open.
func (c *Context) run(f body) (int64, error) {
	if c == nil {
		return decode(f(0))
	}
	if c.handle.acquire() != nil {
		return 0, errContextClosed
	}
	returned := f(c.handle.address)
	c.handle.claim.done()
	return decode(returned)
}
