package signal

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/hindsight-netplay/hindsight/signal/internal/results"
)

// Webhook returns a [Config.OnResult] that posts each result to a URL, signed as the Standard
// Webhooks specification says. The secret is "whsec_" and at least 24 random bytes in base64.
// While one replaces another, give both, with a space between.
func Webhook(address, secret string) (func(context.Context, Result) error, error) {
	target, err := url.Parse(strings.TrimSpace(address))
	if err != nil || target.Host == "" || target.Scheme != "http" && target.Scheme != "https" {
		return nil, errors.New("the URL for results must look like https://example.com/results")
	}
	signers, err := signersOf(secret)
	if err != nil {
		return nil, err
	}
	client := &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	return func(ctx context.Context, r Result) error {
		body, _ := json.Marshal(map[string]any{"type": "match.ended", "timestamp": r.Ended, "data": r}) // It is plain data.
		now := time.Now()
		var signatures []string
		for _, signer := range signers {
			signature, err := signer.Sign(r.ID, now, body)
			if err != nil {
				return err
			}
			signatures = append(signatures, signature)
		}
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, target.String(), bytes.NewReader(body))
		if err != nil {
			return err
		}
		request.Header.Set("Content-Type", "application/json")
		request.Header.Set(webhooks.HeaderWebhookID, r.ID)
		request.Header.Set(webhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
		request.Header.Set(webhooks.HeaderWebhookSignature, strings.Join(signatures, " "))
		response, err := client.Do(request)
		if err != nil {
			return errors.Unwrap(err) // Without the URL, which may hold a secret.
		}
		defer response.Body.Close()
		return failureOf(response)
	}, nil
}

func signersOf(secrets string) (signers []*webhooks.Webhook, err error) {
	const leastKeyBytes = 24
	errSecret := errors.New("the secret for results must be at least 24 bytes in base64: make one with `echo whsec_$(openssl rand -base64 32)`")
	for secret := range strings.FieldsSeq(secrets) {
		key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, "whsec_"))
		if err != nil || len(key) < leastKeyBytes {
			return nil, errSecret
		}
		signer, err := webhooks.NewWebhookRaw(key)
		if err != nil {
			return nil, err
		}
		signers = append(signers, signer)
	}
	if signers == nil {
		return nil, errSecret
	}
	return signers, nil
}

// failureOf follows the specification's advice on when to slow down. It gives up no result, so a
// receiver that is gone is tried once an hour.
func failureOf(response *http.Response) error {
	const leastWait, longestWait = time.Second, 24 * time.Hour
	status, asked := response.StatusCode, response.Header.Get("Retry-After")
	if status/100 == 2 {
		return nil
	}
	busy := &results.BusyError{Err: fmt.Errorf("it answered %d", status)}
	if seconds, err := strconv.ParseUint(asked, 10, 32); err == nil {
		busy.Wait = time.Duration(seconds) * time.Second
	} else if at, err := http.ParseTime(asked); err == nil {
		busy.Wait = time.Until(at)
	} else if status == http.StatusGone {
		busy.Wait = time.Hour
	} else if !slices.Contains([]int{http.StatusTooManyRequests, http.StatusBadGateway, http.StatusGatewayTimeout}, status) {
		return busy.Err
	}
	busy.Wait = min(max(busy.Wait, leastWait), longestWait)
	return busy
}
