package dev.siphash.http;

import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A subscription that gives at most one item, and ends, as soon as anything is asked of it. */
final class OneItem<T> implements Flow.Subscription {
    private final Flow.Subscriber<? super T> subscriber;
    private final @Nullable T item;
    private final AtomicBoolean isOver = new AtomicBoolean();

    private OneItem(Flow.Subscriber<? super T> subscriber, @Nullable T item) {
        this.subscriber = subscriber;
        this.item = item;
    }

    static <T> void offer(Flow.Subscriber<? super T> subscriber, @Nullable T item) {
        subscriber.onSubscribe(new OneItem<>(subscriber, item));
    }

    @Override
    public void request(long count) {
        if (!isOver.getAndSet(true)) {
            if (item != null) {
                subscriber.onNext(item);
            }
            subscriber.onComplete();
        }
    }

    @Override
    public void cancel() {
        isOver.set(true);
    }
}
