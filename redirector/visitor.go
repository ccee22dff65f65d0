package redirector

import (
	"regexp"
	"strings"
	"sync"

	"github.com/x-way/crawlerdetect"
	"golang.org/x/time/rate"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/resolve"
)

const (
	maxUserAgent   = 384
	maxKnownAgents = 8192
)

var (
	// The crawler list has these too, but a person or a program that follows a link on purpose is behind them.
	httpClients = regexp.MustCompile(`(?i)^(curl|wget|httpie|xh|go-http-client|python|axios|node|undici|deno|bun|okhttp|java|apache-httpclient|dart|ruby|postmanruntime|insomnia)\b`)
	// plainCrawlers is the quick judgement for when the list is too slow.
	plainCrawlers = regexp.MustCompile(`bot[/-]|crawl|spider|preview|externalhit|\+http|^whatsapp`)

	// The list takes about a millisecond, so a flood of new User-Agents must not get to use it freely.
	listBudget = rate.NewLimiter(50, 500)

	agentsMu    sync.RWMutex
	knownAgents = map[string]resolve.Visitor{}
)

// classify reads a User-Agent. With thorough set, it consults the crawler list whatever the cost.
func classify(userAgent []byte, thorough bool) resolve.Visitor {
	userAgent = userAgent[:min(len(userAgent), maxUserAgent)]
	agentsMu.RLock()
	v, known := knownAgents[string(userAgent)]
	agentsMu.RUnlock()
	if known {
		return v
	}
	agent := string(userAgent)
	v.Platform = platformOf(agent)
	switch {
	case httpClients.MatchString(agent):
	case thorough || listBudget.Allow():
		v.Crawler = crawlerdetect.IsCrawler(agent)
	default:
		v.Crawler = plainCrawlers.MatchString(strings.ToLower(agent))
		return v
	}
	agentsMu.Lock()
	defer agentsMu.Unlock()
	if len(knownAgents) >= maxKnownAgents {
		clear(knownAgents)
	}
	knownAgents[agent] = v
	return v
}

func platformOf(agent string) link.Platform {
	has := func(word string) bool { return strings.Contains(agent, word) }
	switch {
	case has("Android"):
		return link.Android
	case has("iPhone") || has("iPad") || has("iPod"):
		return link.IOS
	case has("Windows NT") || has("Macintosh") || has("X11"):
		return link.Desktop
	}
	return link.OtherPlatform
}
