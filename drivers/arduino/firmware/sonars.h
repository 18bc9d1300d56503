// HC-SR04s, fired in turn so that none hears another. An interrupt times the echo.

#pragma once

#include <Arduino.h>
#include <util/atomic.h>

#include "inputs.h"
#include "pins.h"
#include "protocol.h"

class Sonars {
 public:
  void begin() {
    for (uint8_t n = 0; n < SONARS; n++) {
      pinMode(SONAR_PINS[n].trigger, OUTPUT);
      echoes_[n].begin(SONAR_PINS[n].echo);  // Pulled up, so an unplugged sonar reads as FAILED.
      interruptOnChange(SONAR_PINS[n].echo);
    }
    turn_ = SONARS - 1;
    slotUs_ = micros() - SLOT_US;
  }

  void poll(uint32_t nowUs) {
    const uint32_t elapsedUs = nowUs - slotUs_;
    if (echo_ == Echo::ENDED || (echo_ != Echo::IDLE && elapsedUs >= DEADLINE_US)) {
      finish();
    } else if (elapsedUs >= SLOT_US) {
      fireNext();
    }
  }

  void onPinChange() {
    const bool high = echoes_[turn_].isHigh();
    if (echo_ == Echo::AWAITED && high) {
      roseUs_ = micros();
      echo_ = Echo::HIGH_SO_FAR;
    } else if (echo_ == Echo::HIGH_SO_FAR && !high) {
      fellUs_ = micros();
      echo_ = Echo::ENDED;
    }
  }

  void report(Sample& sample) const { memcpy(sample.pings, pings_, sizeof pings_); }

 private:
  enum class Echo : uint8_t { IDLE, AWAITED, HIGH_SO_FAR, ENDED };

  static constexpr uint32_t SLOT_US = 33000;
  static constexpr uint32_t DEADLINE_US = 30000;
  static constexpr uint8_t TRIGGER_US = 10;

  void fireNext() {
    turn_ = (turn_ + 1) % SONARS;
    slotUs_ = micros();
    if (echoes_[turn_].isHigh()) return record(Status::FAILED, 0);
    echo_ = Echo::AWAITED;
    digitalWrite(SONAR_PINS[turn_].trigger, HIGH);
    delayMicroseconds(TRIGGER_US);
    digitalWrite(SONAR_PINS[turn_].trigger, LOW);
  }

  void finish() {
    Echo echo;
    ATOMIC_BLOCK(ATOMIC_RESTORESTATE) {
      echo = echo_;
      echo_ = Echo::IDLE;
    }
    if (echo == Echo::ENDED && fellUs_ - slotUs_ <= DEADLINE_US) {
      record(Status::VALID, fellUs_ - roseUs_);
    } else {
      record(echo == Echo::AWAITED ? Status::FAILED : Status::NO_ECHO, 0);
    }
  }

  void record(Status status, uint16_t echoUs) {
    Ping& ping = pings_[turn_];
    ping.status = status;
    ping.count++;
    ping.echoUs = echoUs;
  }

  Input echoes_[SONARS];
  Ping pings_[SONARS];
  uint32_t slotUs_;
  volatile uint8_t turn_;
  volatile Echo echo_;
  volatile uint32_t roseUs_, fellUs_;
};
