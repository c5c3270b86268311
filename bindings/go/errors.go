package tensor

import (
	"errors"
	"fmt"

	"libtensor/tensor/internal/native"
)

// A Status is a kind of failure. Test for one with [errors.Is].
type Status int32

// The kinds of failure. All but ErrClosed have the values of the C API's statuses.
const (
	ErrClosed              Status = -1 // a tensor, scope or other handle was used after Close
	ErrInvalidArgument     Status = native.TSR_INVALID_ARGUMENT
	ErrShapeMismatch       Status = native.TSR_SHAPE_MISMATCH
	ErrUnsupportedDType    Status = native.TSR_UNSUPPORTED_DTYPE
	ErrOutOfRange          Status = native.TSR_OUT_OF_RANGE
	ErrOutOfMemory         Status = native.TSR_OUT_OF_MEMORY
	ErrSingular            Status = native.TSR_SINGULAR
	ErrNotPositiveDefinite Status = native.TSR_NOT_POSITIVE_DEFINITE
	ErrNotWritable         Status = native.TSR_NOT_WRITABLE
	ErrIOFailed            Status = native.TSR_IO_FAILED
	ErrBadFormat           Status = native.TSR_BAD_FORMAT
	ErrLimitExceeded       Status = native.TSR_LIMIT_EXCEEDED
	ErrInternal            Status = native.TSR_INTERNAL
	ErrCancelled           Status = native.TSR_CANCELLED
	ErrNotConverged        Status = native.TSR_NOT_CONVERGED
)

var statusNames = map[Status]string{
	ErrClosed:              "closed",
	ErrInvalidArgument:     "invalid argument",
	ErrShapeMismatch:       "shape mismatch",
	ErrUnsupportedDType:    "unsupported dtype",
	ErrOutOfRange:          "out of range",
	ErrOutOfMemory:         "out of memory",
	ErrSingular:            "singular matrix",
	ErrNotPositiveDefinite: "matrix not positive definite",
	ErrNotWritable:         "not writable",
	ErrIOFailed:            "input or output failed",
	ErrBadFormat:           "bad format",
	ErrLimitExceeded:       "limit exceeded",
	ErrInternal:            "internal error",
	ErrCancelled:           "cancelled",
	ErrNotConverged:        "not converged",
}

// Error names the kind of failure.
func (s Status) Error() string {
	if name, known := statusNames[s]; known {
		return name
	}
	return fmt.Sprintf("status %d", int32(s))
}

// Error is the type of every error that this package returns.
type Error struct {
	Status  Status
	Message string // what was wrong, with the shapes or values involved
	cause   error
}

// Error returns the message, after the package's name.
func (e *Error) Error() string { return "tensor: " + e.Message }

// Unwrap returns the status.
func (e *Error) Unwrap() error { return e.Status }

// Is lets an [ErrCancelled] also match the error and the cause of the context.Context behind it.
func (e *Error) Is(target error) bool { return errors.Is(e.cause, target) }

var (
	errNil           = errorf(ErrInvalidArgument, "an operand is nil or was not made by this package")
	errClosed        = errorf(ErrClosed, "an operand was used after its Close; close it later, or keep a view from In")
	errClosedByScope = errorf(ErrClosed, "an operand was used after its scope was closed; "+
		"to keep it, make it in a nil scope, or take it out with In(nil) before the scope closes")
	errScopeClosed   = errorf(ErrClosed, "the scope is closed; open another, or pass nil for none")
	errContextClosed = errorf(ErrClosed, "the context is closed; close it after its scopes, or take tensors out with In")
	errNotRepeatable = errorf(ErrInternal, "the call cannot be made again")
)

func errorf(status Status, format string, arguments ...any) error {
	return &Error{Status: status, Message: fmt.Sprintf(format, arguments...)}
}

// A native call that fails returns its error's address with this bit set.
const errorBit = 1

// What a body returns if it declines to run again, so that its first error stands.
const notRepeatable = errorBit

// decode splits what a native call returned into a new handle's address, or 0, and an error.
func decode(returned int64) (int64, error) {
	if returned&errorBit == 0 {
		return returned, nil
	}
	return 0, takeError(returned)
}

func takeError(returned int64) error {
	if returned == notRepeatable {
		return errNotRepeatable
	}
	address := returned &^ errorBit
	defer native.Tsr_error_release(address)
	return &Error{Status: Status(native.Tsr_error_status(address)), Message: native.Tsr_error_message(address)}
}
