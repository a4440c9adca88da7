typedef struct { char tag; float2 point; } Item;
typedef union { int bits; float real; } Word;

constant Item items[2] = { { 1, (float2)(2, 3) }, [1].tag = 4 };

Item by_value(Item item) {
    item.tag++;
    return item;
}

float through_union(int bits) {
    Word word = { bits };
    return word.real;
}

char partly_initialized(int i) {
    Item copies[2] = { by_value(items[i]) };
    return copies[i].tag;
}
