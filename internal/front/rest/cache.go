package rest

import (
	"net/http"
	"sync"

	"github.com/emulator/emulator/internal/explain/era"
	"github.com/emulator/emulator/internal/store/state"
)

// maxCachedBytes bounds the answers kept for reuse.
const maxCachedBytes = 8 << 20

// answerCache keeps the JSON of reads until their project is next written to.
// Providers read the same resource many times for each change.
type answerCache struct {
	mu      sync.Mutex
	answers map[answerKey]cachedAnswer
	bytes   int
}

type answerKey struct {
	api, path, query string
	era              era.Month
}

type cachedAnswer struct {
	generation uint64
	json       []byte
}

// answerSlot is one request's place in the cache; a write's has no cache.
type answerSlot struct {
	cachedAnswer
	cache *answerCache
	key   answerKey
}

func (c *answerCache) slot(x *exchange) *answerSlot {
	if x.call.Verb != http.MethodGet {
		return &answerSlot{}
	}
	return &answerSlot{cache: c, key: answerKey{api: x.api.Name, path: x.r.URL.EscapedPath(), query: x.rawQuery}}
}

func (s *answerSlot) load(tx *state.Tx) bool {
	if s.cache == nil {
		return false
	}
	s.key.era, s.generation = tx.Era, tx.Generation()
	s.cache.mu.Lock()
	defer s.cache.mu.Unlock()
	if known := s.cache.answers[s.key]; known.generation == s.generation {
		s.json = known.json
	}
	return s.json != nil
}

func (s *answerSlot) store(json []byte) {
	s.json = json
	c, size := s.cache, cap(json)+len(s.key.path)+len(s.key.query)
	if c == nil || size > maxCachedBytes/16 {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.answers == nil || c.bytes+size > maxCachedBytes {
		c.answers, c.bytes = map[answerKey]cachedAnswer{}, 0
	}
	c.answers[s.key], c.bytes = s.cachedAnswer, c.bytes+size
}
