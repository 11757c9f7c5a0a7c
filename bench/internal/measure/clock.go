package measure

import (
	"runtime"
	"time"
)

// stopwatch prefers processor time, which other work on the machine does not add to.
type stopwatch struct {
	wall time.Time
	cpu  time.Duration
}

func startWatch() stopwatch { return stopwatch{time.Now(), processorTime()} }

// elapsed is wall time where the processor's clock is missing or too coarse.
func (s stopwatch) elapsed() time.Duration {
	wall, cpu := time.Since(s.wall), processorTime()-s.cpu
	if cpu <= 0 {
		return wall
	}
	return min(wall, cpu)
}

// timed runs on one core. It does not count a first run, which may set up
// tables, unless that is so long that setting up cannot matter.
func (v view) timed(run transform, data []byte) (out []byte, seconds float64, err error) {
	if v.window > 0 {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	}
	watch := startWatch()
	out, err = run(data)
	if first := watch.elapsed(); err != nil || first >= 25*v.window {
		return out, first.Seconds(), err
	}
	seconds, err = TimePerRun(v.window, func() error {
		_, err := run(data)
		return err
	})
	return out, seconds, err
}

// TimePerRun repeats a job for a window of time, so that it pays for its own
// garbage and small files rise above the clock's noise. GOMAXPROCS must be 1.
func TimePerRun(window time.Duration, run func() error) (seconds float64, err error) {
	watch := startWatch()
	for runs := 1; ; runs++ {
		if err := run(); err != nil {
			return 0, err
		}
		// The wall clock is much cheaper to read.
		if time.Since(watch.wall) < window {
			continue
		}
		if elapsed := watch.elapsed(); elapsed >= window {
			return elapsed.Seconds() / float64(runs), nil
		}
	}
}
